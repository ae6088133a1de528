//! Choosing an adapter, and what to ask of its device.

use crate::base::error::{Error, Result};

/// Which adapter a headless world runs on. The environment variable `WGPU_BACKEND` limits the back ends to choose from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdapterChoice {
    /// A discrete GPU, else an integrated one, else a software driver.
    #[default]
    Fastest,
    /// A software driver. wgpu cannot ask a browser for one, so there it is found only if it is the browser's default.
    Software,
    /// The fastest whose name contains this text, in any letter case.
    Named(String),
}

/// The limits to request for a device that is to run Talus: WebGPU's defaults, with buffers and textures as large as
/// the adapter allows, and more storage bindings. The plain defaults work too, for smaller scenes. Join them to your
/// renderer's with [`wgpu::Limits::or_better_values_from`].
pub fn required_limits(adapter: &wgpu::Adapter) -> wgpu::Limits {
    let best = adapter.limits();
    wgpu::Limits {
        max_buffer_size: best.max_buffer_size,
        max_storage_buffer_binding_size: best.max_storage_buffer_binding_size,
        max_texture_dimension_2d: best.max_texture_dimension_2d,
        max_storage_textures_per_shader_stage: super::tuning::STORAGE_TEXTURES,
        max_storage_buffers_per_shader_stage: super::profiler::LOGGING_KERNEL_BUFFERS,
        ..wgpu::Limits::default()
    }
    .or_worse_values_from(&best)
}

/// The features of this adapter that Talus can use. None is required: timestamp queries give
/// [`StepStats::stage_times`](crate::StepStats::stage_times), subgroups speed up sorting, a pipeline cache is for
/// [`Kernels::with_cache`](crate::Kernels::with_cache), and a software driver is several times as fast if a kernel may
/// both read and write a texture.
pub fn optional_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    let flags = adapter.get_texture_format_features(super::texture_buffer::FORMAT).flags;
    let mut wanted = wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SUBGROUP | wgpu::Features::PIPELINE_CACHE;
    wanted.set(
        wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
        super::tuning::is_tuned_for_software(&adapter.get_info())
            && flags.contains(wgpu::TextureFormatFeatureFlags::STORAGE_READ_WRITE),
    );
    adapter.features() & wanted
}

/// Opens a device with no window, for one or more worlds.
pub async fn request_device(choice: &AdapterChoice) -> Result<(wgpu::Device, wgpu::Queue)> {
    let backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY);
    let descriptor = wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty().with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor);
    let mut adapters = Vec::new();
    if super::IN_BROWSER {
        // A browser lists no adapters. It answers each request with one.
        for options in choice.requests() {
            adapters.extend(instance.request_adapter(&options).await);
        }
    } else {
        adapters = instance.enumerate_adapters(backends).await;
    }
    let allowed = adapters.iter().filter(|adapter| choice.allows(&adapter.get_info()));
    let Some(adapter) = allowed.min_by_key(|adapter| rank(&adapter.get_info())) else {
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let found = if names.is_empty() { "none".into() } else { names.join(", ") };
        let wanted = match choice {
            AdapterChoice::Fastest => "Talus to run on".into(),
            AdapterChoice::Software => "a software driver".into(),
            AdapterChoice::Named(part) => format!("the name {part:?}"),
        };
        return Err(Error::NoAdapter { wanted, found });
    };
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("talus"),
        required_features: optional_features(adapter),
        required_limits: required_limits(adapter),
        ..Default::default()
    };
    adapter.request_device(&descriptor).await.map_err(|error| Error::Unsupported { cause: error.to_string() })
}

impl AdapterChoice {
    /// Returns the requests to make of a browser, the best first.
    fn requests(&self) -> Vec<wgpu::RequestAdapterOptions<'static, 'static>> {
        let preferring = |power_preference| wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let fastest = preferring(wgpu::PowerPreference::HighPerformance);
        let software = wgpu::RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() };
        match self {
            Self::Fastest => vec![fastest],
            Self::Software => vec![software],
            Self::Named(_) => vec![fastest, preferring(wgpu::PowerPreference::LowPower), software],
        }
    }

    fn allows(&self, info: &wgpu::AdapterInfo) -> bool {
        match self {
            Self::Fastest => true,
            Self::Software => info.device_type == wgpu::DeviceType::Cpu,
            Self::Named(part) => info.name.to_lowercase().contains(&part.to_lowercase()),
        }
    }
}

/// Orders adapters by their likely speed. The fastest has the lowest rank.
fn rank(info: &wgpu::AdapterInfo) -> u32 {
    match info.device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    }
}
