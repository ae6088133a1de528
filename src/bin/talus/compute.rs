//! Helpers for the checks and benchmarks that use wgpu directly: waiting, small kernels, and reading a buffer back.

use std::panic::{AssertUnwindSafe, catch_unwind};

use talus_physics::wgpu::{self, Buffer, BufferUsages, ComputePipeline, Device, Queue, SubmissionIndex};
use talus_physics::{Error, Result};

/// Blocks until the GPU has finished a submission, or with `None` all of them.
pub fn wait(device: &Device, submission_index: Option<SubmissionIndex>) -> Result<()> {
    // wgpu panics if it finds the device lost while it polls.
    match catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::Wait { submission_index, timeout: None }))) {
        Ok(Ok(_)) => Ok(()),
        _ => Err(Error::DeviceLost),
    }
}

pub fn buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Compiles WGSL that has one entry point.
pub fn pipeline(device: &Device, wgsl: &str) -> ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// Binds whole buffers to group 0 of a pipeline, from binding 0 on.
pub fn bind_group(device: &Device, pipeline: &ComputePipeline, buffers: &[&Buffer]) -> wgpu::BindGroup {
    let mut entries = Vec::new();
    for (binding, buffer) in buffers.iter().enumerate() {
        entries.push(wgpu::BindGroupEntry { binding: binding as u32, resource: buffer.as_entire_binding() });
    }
    let layout = &pipeline.get_bind_group_layout(0);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Reads the value at a byte offset in a buffer, after all the work that has been submitted.
pub fn read<T: bytemuck::Pod>(device: &Device, queue: &Queue, source: &Buffer, offset: u64) -> Result<T> {
    let staging = buffer(device, size_of::<T>() as u64, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, offset, &staging, 0, staging.size());
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    wait(device, None)?;
    let bytes = staging.get_mapped_range(..).map_err(|_| Error::DeviceLost)?;
    Ok(bytemuck::pod_read_unaligned(&bytes))
}
