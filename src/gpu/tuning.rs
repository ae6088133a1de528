//! What differs between a GPU and a software driver.

use super::shader::ShaderPath;

/// The most storage textures that a kernel binds on the software path.
pub const STORAGE_TEXTURES: u32 = 16;

/// With this variable set to 1, a software driver gets a GPU's shader text, storage and dispatch plans.
const AS_GPU: &str = "TALUS_AS_GPU";

/// All that the kind of adapter decides about a simulation. The stages consult this, and never the adapter itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Whether dispatches are planned for a few CPU cores, where an idle invocation is not free.
    pub is_software: bool,
    /// A software driver takes the GPU's path too, if its device lacks what the software path needs.
    pub shader_path: ShaderPath,
}

impl Tuning {
    pub const GPU: Self = Self { is_software: false, shader_path: ShaderPath::Gpu };
    pub const SOFTWARE: Self = Self { is_software: true, shader_path: ShaderPath::Software };

    pub fn of(device: &wgpu::Device) -> Self {
        if !is_tuned_for_software(&device.adapter_info()) {
            return Self::GPU;
        }
        let has_read_write_textures =
            device.features().contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        if has_read_write_textures && device.limits().max_storage_textures_per_shader_stage >= STORAGE_TEXTURES {
            Self::SOFTWARE
        } else {
            Self { is_software: true, ..Self::GPU }
        }
    }
}

pub fn is_tuned_for_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu && !runs_as_gpu(info)
}

/// Whether this is a software driver that has been told to take a GPU's path.
pub fn runs_as_gpu(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu && std::env::var_os(AS_GPU).is_some_and(|value| value == "1")
}
