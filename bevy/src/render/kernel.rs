//! The plugin's own compute shaders and buffers, in plain wgpu.

use talus_physics::wgpu::util::{BufferInitDescriptor, DeviceExt};
use talus_physics::wgpu::{self, BufferUsages};

/// The size of a workgroup in each of the shaders.
const GROUP_SIZE: u32 = 256;

/// A shader, which is compiled when it first runs.
#[derive(Default)]
pub struct Kernel(Option<wgpu::ComputePipeline>);

impl Kernel {
    /// Records an invocation for each of `items`, with the buffers bound in their order. The source follows Talus's
    /// WGSL.
    pub fn run(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &str,
        buffers: &[&wgpu::Buffer],
        items: u32,
    ) {
        let label = Some("bevy_talus");
        let pipeline = self.0.get_or_insert_with(|| {
            let source = format!("{}const GROUP_SIZE = {GROUP_SIZE}u;\n{source}", talus_physics::WGSL);
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let mut entries = Vec::new();
        for (binding, buffer) in (0..).zip(buffers) {
            entries.push(wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        }
        let layout = &pipeline.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(items.div_ceil(GROUP_SIZE), 1, 1);
    }
}

pub fn upload<T: bytemuck::Pod>(device: &wgpu::Device, contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(contents);
    device.create_buffer_init(&BufferInitDescriptor { label: Some("bevy_talus"), contents, usage })
}

/// The size of the largest buffer that a shader can bind.
pub fn binding_limit(device: &wgpu::Device) -> u64 {
    device.limits().max_storage_buffer_binding_size.min(device.limits().max_buffer_size)
}

/// Replaces a storage buffer that is smaller than `bytes` by one with room to spare, and returns whether it did.
pub fn make_room(device: &wgpu::Device, buffer: &mut Option<wgpu::Buffer>, bytes: u64, usage: BufferUsages) -> bool {
    let is_too_small = buffer.as_ref().is_none_or(|buffer| buffer.size() < bytes);
    if is_too_small {
        *buffer = Some(device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("bevy_talus"),
            size: (bytes + bytes / 2).next_multiple_of(256).max(256).min(binding_limit(device)),
            usage: usage | BufferUsages::STORAGE | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }));
    }
    is_too_small
}
