//! Columns that are kept in textures. One kernel writes whole elements, and others only read them.
//!
//! A sheet takes none of a kernel's eight storage bindings, and can be four times as large as a buffer under
//! WebGPU's default limits. Mesa's software driver also reads a texel up to ten times as fast as 16 bytes of a buffer.

use crate::schema::SHEET_WIDTH;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const TEXEL_BYTES: u64 = 16;
/// What a sheet's name ends in where it is bound for reading.
pub const READ: &str = "_in";
/// What a sheet's name ends in where it is bound for writing.
pub const WRITTEN: &str = "_out";

/// Texels run row by row. No side is a power of two: Mesa's software driver would compile a kernel anew for each
/// combination of those among its sheets, and so stop for a second whenever one grew.
/// The exception is a side that would pass `longest_side`, the device's limit, only by its padding.
pub fn extent(bytes: u64, longest_side: u32) -> wgpu::Extent3d {
    let texels = bytes.div_ceil(TEXEL_BYTES).min(u32::MAX.into()) as u32;
    let padded = |side: u32| side.max(3) + u32::from(side > 2 && side.is_power_of_two() && side != longest_side);
    wgpu::Extent3d {
        width: padded(texels.min(SHEET_WIDTH)),
        height: padded(texels.div_ceil(SHEET_WIDTH)),
        depth_or_array_layers: 1,
    }
}

/// The part of a sheet that holds texels.
pub fn usable(sheet: &wgpu::Texture) -> wgpu::Extent3d {
    let size = sheet.size();
    if size.width >= SHEET_WIDTH {
        wgpu::Extent3d { width: SHEET_WIDTH, ..size }
    } else {
        wgpu::Extent3d { height: 1, ..size }
    }
}

pub fn usable_bytes(sheet: &wgpu::Texture) -> u64 {
    let size = usable(sheet);
    u64::from(size.width) * u64::from(size.height) * TEXEL_BYTES
}

/// The column that a binding of a sheet stands for.
pub fn column_of(binding: &str) -> Option<&str> {
    binding.strip_suffix(READ).or(binding.strip_suffix(WRITTEN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extent_holds_its_bytes_and_has_no_side_that_is_a_power_of_two() {
        for texels in (0..26).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]) {
            let wgpu::Extent3d { width, height, .. } = extent(texels * TEXEL_BYTES, u32::MAX);
            assert!(!width.is_power_of_two() && !height.is_power_of_two(), "{texels}: {width} by {height}");
            let rows = if width > SHEET_WIDTH { height } else { 1 };
            assert!(u64::from(width.min(SHEET_WIDTH)) * u64::from(rows) >= texels, "{texels}: {width} by {height}");
        }
    }
}
