//! Columns that are kept in textures. One kernel writes whole elements, and others only read them.
//!
//! A sheet takes none of a kernel's eight storage bindings, and can be four times as large as a buffer under
//! WebGPU's default limits. Mesa's software driver also reads a texel up to ten times as fast as 16 bytes of a buffer.

use std::fmt::Write;

use crate::layout::SHEET_WIDTH;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const TEXEL_BYTES: u64 = 16;
/// What a sheet's name ends in where it is bound for writing.
pub const WRITTEN: &str = "_out";

/// Texels run row by row.
pub fn extent(bytes: u64) -> wgpu::Extent3d {
    let texels = bytes.div_ceil(TEXEL_BYTES).min(u32::MAX.into()) as u32;
    wgpu::Extent3d { width: texels.min(SHEET_WIDTH), height: texels.div_ceil(SHEET_WIDTH), depth_or_array_layers: 1 }
}

/// The WGSL that `#sheet name: Element` stands for: two bindings, `name_at(index)` and `set_name(index, value)`.
/// The element is a struct of scalars and vectors in `types`. A compiler drops the loads of fields that go unused.
pub fn accessors(name: &str, element: &str, types: &naga::Module) -> String {
    let found = types.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(element)).map(|(_, ty)| &ty.inner);
    let Some(naga::TypeInner::Struct { members, span }) = found else { panic!("no struct {element}") };
    let texels = *span as usize / TEXEL_BYTES as usize;
    let (mut fields, mut words) = (Vec::new(), vec!["0u".to_owned(); 4 * texels]);
    for member in members {
        let (ty, first) = (&types.types[member.ty].inner, member.offset as usize / 4);
        let (length, field) = (ty.size(types.to_ctx()) as usize / 4, member.name.as_deref().unwrap_or_default());
        let scalar = match ty.scalar_kind() {
            Some(naga::ScalarKind::Float) => "f32",
            Some(naga::ScalarKind::Sint) => "i32",
            _ => "u32",
        };
        let ty = if length == 1 { scalar.to_owned() } else { format!("vec{length}<{scalar}>") };
        fields.push(format!("bitcast<{ty}>(t{}.{})", first / 4, &"xyzw"[first % 4..][..length]));
        for part in 0..length {
            let index = if length == 1 { String::new() } else { format!("[{part}]") };
            words[first + part] = format!("bitcast<u32>(value.{field}{index})");
        }
    }

    let (mut loads, mut stores) = (String::new(), String::new());
    for (texel, words) in words.chunks(4).enumerate() {
        let place = format!("texel_place({texels}u * index + {texel}u)");
        let _ = write!(loads, "let t{texel} = textureLoad({name}_in, {place}, 0); ");
        let _ = write!(stores, "textureStore({name}{WRITTEN}, {place}, vec4({})); ", words.join(", "));
    }
    format!(
        "#import common/sheet\n\
         var {name}_in: texture_2d<u32>;\n\
         var {name}{WRITTEN}: texture_storage_2d<rgba32uint, write>;\n\
         fn {name}_at(index: u32) -> {element} {{ {loads}return {element}({}); }}\n\
         fn set_{name}(index: u32, value: {element}) {{ {stores}}}\n",
        fields.join(", ")
    )
}

/// The column that a binding of a sheet stands for.
pub fn column_of(binding: &str) -> Option<&str> {
    binding.strip_suffix("_in").or(binding.strip_suffix(WRITTEN))
}
