//! Texture-backed buffers: arrays that are kept in `rgba32uint` textures, texel after texel and row after row.
//!
//! A texture takes none of a kernel's eight storage bindings, and under WebGPU's default limits it can be four times as
//! large as such a binding. Mesa's software driver also reads a texel up to ten times as fast as 16 bytes of a buffer.

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const TEXEL_BYTES: u64 = 16;
/// The texels of data in a full row.
pub const TEXTURE_WIDTH: u32 = 4096;

/// The suffix of the binding through which a kernel reads a texture-backed buffer.
pub const READ: &str = "_in";
/// The suffix of the binding through which a kernel writes one.
pub const WRITTEN: &str = "_out";

/// The shortest side that is not a power of two.
const MIN_SIDE: u32 = 3;

/// Returns the size of a texture that holds `bytes`, in rows of `row_texels`.
///
/// Each side is padded so that it is not a power of two. Mesa's software driver would compile a kernel anew for each
/// combination of such sides among its textures, and so stop for a second whenever one grew. The exception is a side
/// that the padding would take past `longest_side`, which is the device's limit.
pub fn extent(bytes: u64, row_texels: u32, longest_side: u32) -> wgpu::Extent3d {
    let texels = bytes.div_ceil(TEXEL_BYTES).min(u32::MAX.into()) as u32;
    let padded = |side: u32| {
        let side = side.max(MIN_SIDE);
        if side.is_power_of_two() && side != longest_side { side + 1 } else { side }
    };
    wgpu::Extent3d {
        width: padded(texels.min(row_texels)),
        height: padded(texels.div_ceil(row_texels)),
        depth_or_array_layers: 1,
    }
}

/// Returns the part of a texture that can hold data. A texture that is narrower than a full row holds data only in its
/// first row.
pub fn usable(texture: &wgpu::Texture) -> wgpu::Extent3d {
    let size = texture.size();
    if size.width >= TEXTURE_WIDTH {
        wgpu::Extent3d { width: TEXTURE_WIDTH, ..size }
    } else {
        wgpu::Extent3d { height: 1, ..size }
    }
}

pub fn usable_bytes(texture: &wgpu::Texture) -> u64 {
    let size = usable(texture);
    u64::from(size.width) * u64::from(size.height) * TEXEL_BYTES
}

/// Returns the name of the column that a binding with one of the two suffixes stands for.
pub fn column_of(binding: &str) -> Option<&str> {
    binding.strip_suffix(READ).or(binding.strip_suffix(WRITTEN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extent_holds_its_bytes_and_has_no_side_that_is_a_power_of_two() {
        for texels in (0..26).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]) {
            let wgpu::Extent3d { width, height, .. } = extent(texels * TEXEL_BYTES, TEXTURE_WIDTH, u32::MAX);
            assert!(!width.is_power_of_two() && !height.is_power_of_two(), "{texels}: {width} by {height}");
            let rows = if width > TEXTURE_WIDTH { height } else { 1 };
            assert!(u64::from(width.min(TEXTURE_WIDTH)) * u64::from(rows) >= texels, "{texels}: {width} by {height}");
        }
    }
}
