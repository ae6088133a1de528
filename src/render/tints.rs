//! The tints that take a compute pass: by island, and by solver colour.
//!
//! A tick keeps neither for every body, so the renderer works them out from the manifolds and the joints. It does so in
//! buffers of its own, since drawing must not disturb the simulation.

use wgpu::BufferUsages as Usages;

use super::frame::FrameResources;
use crate::base::error::Result;
use crate::gpu::{BindGroups, Gpu, Kernel, Launch, Recorder, Size};
use crate::schema::{self, column};

pub const KERNELS: [Kernel; 2] = [Kernel::new("render/islands"), Kernel::new("render/tints")];

/// Records the kernels that fill a frame's `tints`, which has `body_slots` elements.
pub fn record(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    frame: &FrameResources<'_>,
    body_slots: u32,
) -> Result<()> {
    let claims = gpu.buffer("claims", size_of::<schema::Claims>() as u64 * u64::from(body_slots), Usages::STORAGE)?;
    let joint_slots = frame.columns().contents_len(column::JOINT_STATES);
    let joint_slots = gpu.upload("joint slots", &[joint_slots], Usages::UNIFORM)?;
    let mut resources = vec![("claims", claims.as_entire_binding()), ("joint_slots", joint_slots.as_entire_binding())];
    for name in ["camera", "transforms", "tints", "manifolds", "joint_states"] {
        resources.push((name, frame.get(name)));
    }
    let mut bind_groups = BindGroups::default();
    let mut recorder = Recorder::new(gpu, frame.columns(), &mut bind_groups, encoder);
    for kernel in KERNELS {
        recorder.run_bound(kernel, Size::Items(body_slots), Launch::default(), &resources);
    }
    recorder.finish()?;
    Ok(())
}
