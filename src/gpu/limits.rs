//! The limits that a device has to have.

use super::dispatch::{MAX_GROUP_SIZE, MAX_GROUPS};
use super::texture_buffer::TEXTURE_WIDTH;
use crate::base::error::{Error, Result};

/// The alignment that Talus gives every offset into a buffer.
const ALIGNMENT: u32 = 256;

/// Returns the lowest limits that the kernels can run on, none of which is above WebGPU's default. A limit that they do
/// not depend on is taken from `others`. Buffers and textures only have to hold a small world, since a world that
/// outgrows them gets `Error::Limit`.
pub fn least_limits(others: &wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits {
        max_texture_dimension_2d: TEXTURE_WIDTH,
        max_bind_groups: 1,
        max_bindings_per_bind_group: 64,
        max_dynamic_uniform_buffers_per_pipeline_layout: 1,
        max_sampled_textures_per_shader_stage: 8,
        max_storage_buffers_per_shader_stage: 8,
        max_storage_textures_per_shader_stage: 4,
        max_uniform_buffers_per_shader_stage: 8,
        max_uniform_buffer_binding_size: 4096,
        max_storage_buffer_binding_size: 4096,
        // The uniform buffer with every `Launch` is this large.
        max_buffer_size: 128 << 10,
        min_uniform_buffer_offset_alignment: ALIGNMENT,
        min_storage_buffer_offset_alignment: ALIGNMENT,
        max_compute_workgroup_storage_size: 16 << 10,
        max_compute_invocations_per_workgroup: MAX_GROUP_SIZE,
        max_compute_workgroup_size_x: MAX_GROUP_SIZE,
        max_compute_workgroup_size_y: 1,
        max_compute_workgroup_size_z: 1,
        max_compute_workgroups_per_dimension: MAX_GROUPS,
        max_buffers_and_acceleration_structures_per_shader_stage: 16,
        ..others.clone()
    }
}

/// Refuses a device on which some kernel could not run.
pub fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let mut cause = None;
    least_limits(limits).check_limits_with_fail_fn(limits, true, |name, needs, has| {
        cause = Some(format!("its {name} is {has} and must be {needs}; request it with `required_limits`"));
    });
    match cause {
        Some(cause) => Err(Error::Unsupported { cause }),
        None => Ok(()),
    }
}
