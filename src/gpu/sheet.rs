//! Columns that are kept in textures. One kernel writes whole elements, and others only read them.
//!
//! A sheet takes none of a kernel's eight storage bindings, and can be four times as large as a buffer under
//! WebGPU's default limits. Mesa's software driver also reads a texel up to ten times as fast as 16 bytes of a buffer.

use std::ops::Range;

use naga::TypeInner;

use crate::schema::SHEET_WIDTH;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const TEXEL_BYTES: u64 = 16;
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

/// How a struct is packed into texels.
pub struct Packing {
    element: String,
    /// Builds the struct from the texels `t0`, `t1` and so on.
    unpacked: String,
    /// Each word, as it is had from a `value`.
    words: Vec<String>,
    /// Each member's name, and the texels that hold it.
    pub members: Vec<(String, Range<usize>)>,
}

impl Packing {
    pub fn of(element: &str, types: &naga::Module) -> Self {
        let found = types.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(element));
        let Some((handle, naga::Type { inner: TypeInner::Struct { members, span }, .. })) = found else {
            panic!("no struct {element}")
        };
        let texels_of = |member: &naga::StructMember| {
            let end = member.offset + types.types[member.ty].inner.size(types.to_ctx());
            (member.name.clone().unwrap_or_default(), member.offset as usize / 16..end.div_ceil(16) as usize)
        };
        let mut packing = Self {
            element: element.into(),
            unpacked: String::new(),
            words: vec!["0u".into(); *span as usize / 4],
            members: members.iter().map(texels_of).collect(),
        };
        packing.unpacked = packing.place(types, handle, "value", 0);
        packing
    }

    /// Gives the part at `path` the words from `first` on, and returns the expression that builds it from them.
    fn place(&mut self, types: &naga::Module, ty: naga::Handle<naga::Type>, path: &str, first: usize) -> String {
        let (constructor, parts): (_, Vec<_>) = match types.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                let part = |member: &naga::StructMember| {
                    let path = format!("{path}.{}", member.name.as_deref().unwrap_or_default());
                    self.place(types, member.ty, &path, first + member.offset as usize / 4)
                };
                (types.types[ty].name.clone().unwrap_or_default(), members.iter().map(part).collect())
            }
            TypeInner::Array { base, size: naga::ArraySize::Constant(length), stride } => {
                let part = |i| self.place(types, base, &format!("{path}[{i}]"), first + (i * stride) as usize / 4);
                ("array".into(), (0..length.get()).map(part).collect())
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                let part = |i| self.place_vector(scalar.kind, rows as usize, &format!("{path}[{i}]"), first + 4 * i);
                (format!("mat{}x{}f", columns as u8, rows as u8), (0..columns as usize).map(part).collect())
            }
            TypeInner::Vector { size, scalar } => return self.place_vector(scalar.kind, size as usize, path, first),
            TypeInner::Scalar(scalar) => return self.place_vector(scalar.kind, 1, path, first),
            _ => panic!("{path} cannot go in a sheet"),
        };
        format!("{constructor}({})", parts.join(", "))
    }

    fn place_vector(&mut self, kind: naga::ScalarKind, length: usize, path: &str, first: usize) -> String {
        let scalar = match kind {
            naga::ScalarKind::Float => "f32",
            naga::ScalarKind::Sint => "i32",
            _ => "u32",
        };
        for part in 0..length {
            let index = if length == 1 { String::new() } else { format!("[{part}]") };
            self.words[first + part] = format!("bitcast<u32>({path}{index})");
        }
        let ty = if length == 1 { scalar.to_owned() } else { format!("vec{length}<{scalar}>") };
        format!("bitcast<{ty}>(t{}.{})", first / 4, &"xyzw"[first % 4..][..length])
    }

    pub fn texels(&self) -> Range<usize> {
        0..self.words.len() / 4
    }

    fn texel(&self, texel: usize) -> String {
        format!("texel_place({}u * index + {texel}u)", self.texels().end)
    }

    /// `name_at(index)`. A compiler drops the loads of members that go unused.
    pub fn getter(&self, name: &str, binding: &str) -> String {
        let load = |texel| format!("let t{texel} = textureLoad({binding}, {}, 0); ", self.texel(texel));
        let loads: String = self.texels().map(load).collect();
        format!("fn {name}_at(index: u32) -> {} {{ {loads}return {}; }}\n", self.element, self.unpacked)
    }

    /// `set_name(index, value)`, for some of the value's texels.
    pub fn setter(&self, name: &str, binding: &str, texels: Range<usize>) -> String {
        let store = |texel: usize| {
            format!(
                "textureStore({binding}, {}, vec4({})); ",
                self.texel(texel),
                self.words[4 * texel..][..4].join(", ")
            )
        };
        format!("fn set_{name}(index: u32, value: {}) {{ {}}}\n", self.element, texels.map(store).collect::<String>())
    }
}

/// The WGSL that `#sheet name: Element` stands for: two bindings, `name_at(index)` and `set_name(index, value)`.
pub fn accessors(name: &str, element: &str, types: &naga::Module) -> String {
    let packing = Packing::of(element, types);
    format!(
        "#import common/sheet\nvar {name}_in: texture_2d<u32>;\n\
         var {name}{WRITTEN}: texture_storage_2d<rgba32uint, write>;\n{}{}",
        packing.getter(name, &format!("{name}_in")),
        packing.setter(name, &format!("{name}{WRITTEN}"), packing.texels()),
    )
}

/// The column that a binding of a sheet stands for.
pub fn column_of(binding: &str) -> Option<&str> {
    binding.strip_suffix("_in").or(binding.strip_suffix(WRITTEN))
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
