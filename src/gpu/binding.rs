//! The bindings of a shader, as naga finds them in its module. The host fills each one by its name.

use naga::{AddressSpace, ImageClass, StorageAccess, TypeInner};
use wgpu::{BindingType, BufferBindingType, StorageTextureAccess};

use super::dispatch::Launch;
use super::texture_buffer;

pub struct Binding {
    pub name: String,
    pub entry: wgpu::BindGroupLayoutEntry,
}

impl Binding {
    /// Lists the bindings of group 0 that any entry point uses. One that is declared but never used is left out, so
    /// that it does not count against the device's limits.
    pub fn all_in(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Vec<Self> {
        let mut bindings = Vec::new();
        for (handle, global) in module.global_variables.iter() {
            let is_used = (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[handle].is_empty());
            if is_used
                && let Some(name) = &global.name
                && let Some(naga::ResourceBinding { group: 0, binding }) = global.binding
            {
                let ty = binding_type(module, global, name == Launch::BINDING);
                let entry =
                    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None };
                bindings.push(Self { name: name.clone(), entry });
            }
        }
        bindings
    }

    pub fn is_written(&self) -> bool {
        match self.entry.ty {
            BindingType::Buffer { ty, .. } => ty == BufferBindingType::Storage { read_only: false },
            BindingType::StorageTexture { access, .. } => access != StorageTextureAccess::ReadOnly,
            _ => false,
        }
    }
}

/// Every texture in group 0 is taken to be a texture-backed buffer.
fn binding_type(module: &naga::Module, global: &naga::GlobalVariable, has_dynamic_offset: bool) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    match &module.types[global.ty].inner {
        TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } => {
            let access = match *access {
                StorageAccess::LOAD => StorageTextureAccess::ReadOnly,
                StorageAccess::STORE => StorageTextureAccess::WriteOnly,
                _ => StorageTextureAccess::ReadWrite,
            };
            BindingType::StorageTexture { access, format: texture_buffer::FORMAT, view_dimension }
        }
        TypeInner::Image { .. } => {
            BindingType::Texture { sample_type: wgpu::TextureSampleType::Uint, view_dimension, multisampled: false }
        }
        contents => {
            let ty = match global.space {
                AddressSpace::Storage { access } => {
                    BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }
                }
                _ => BufferBindingType::Uniform,
            };
            let min_binding_size = wgpu::BufferSize::new(contents.size(module.to_ctx()).into());
            BindingType::Buffer { ty, has_dynamic_offset, min_binding_size }
        }
    }
}
