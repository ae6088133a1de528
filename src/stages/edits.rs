//! Scatters a tick's uploads into their slots.

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Launch, Recorder, Size};
use crate::model::{EditBatch, Uploads};
use crate::schema::{GeometryWrite, RECORDS_PER_WRITE};

const HULLS: Kernel = Kernel::new("edits/geometry");
const SHAPES: Kernel = Kernel::new("edits/shapes");
const WAKE_REQUESTS: Kernel = Kernel::new("edits/wake_requests");
const BODIES: Kernel = Kernel::new("edits/bodies");
const DYNAMICS: Kernel = Kernel::new("edits/dynamics");
const JOINTS: Kernel = Kernel::new("edits/joints");
const TARGETS: Kernel = Kernel::new("edits/targets");
const RIDERS: Kernel = Kernel::new("edits/attachments");
const JOIN_ASSEMBLIES: Kernel = Kernel::new("edits/assembly_join");
const FOLLOW_LEADERS: Kernel = Kernel::new("edits/assembly_follow");
const MOVE_LEADERS: Kernel = Kernel::new("edits/assembly_lead");
pub const KERNELS: &[Kernel] = &[
    JOINTS,
    TARGETS,
    RIDERS,
    HULLS,
    SHAPES,
    WAKE_REQUESTS,
    BODIES,
    DYNAMICS,
    JOIN_ASSEMBLIES,
    FOLLOW_LEADERS,
    MOVE_LEADERS,
];
/// What moves a round of assemblies, in order.
const MOVE_ASSEMBLIES: [Kernel; 3] = [JOIN_ASSEMBLIES, FOLLOW_LEADERS, MOVE_LEADERS];

struct Scatter {
    kernel: Kernel,
    items: u32,
    buffers: Vec<(&'static str, Buffer)>,
}

/// Uploads in buffers of their own, which no later tick writes over.
#[derive(Default)]
pub struct Uploaded {
    scatters: Vec<Scatter>,
    pub shapes: u32,
    pub edited_bodies: u32,
    pub reported_bodies: u32,
    pub joints: u32,
    pub reset_slots: Vec<u32>,
}

impl Uploaded {
    pub fn new(gpu: &Gpu, uploads: &Uploads) -> Result<Self> {
        let mut uploaded = Self {
            scatters: Vec::new(),
            shapes: uploads.shapes.len() as u32,
            edited_bodies: uploads.edited_bodies,
            reported_bodies: uploads.reported_bodies,
            joints: (uploads.joints.len() + uploads.targets.len()) as u32,
            reset_slots: uploads.reset_slots.clone(),
        };
        uploaded.add(gpu, HULLS, "geometry_writes", &uploads.hulls, RECORDS_PER_WRITE)?;
        uploaded.add(gpu, SHAPES, "shape_writes", &uploads.shapes, 1)?;
        uploaded.add(gpu, JOINTS, "joint_writes", &uploads.joints, 1)?;
        uploaded.add(gpu, TARGETS, "target_writes", &uploads.targets, 1)?;
        for EditBatch { assembly_parts, edits, dynamics } in &uploads.batches {
            for kernel in MOVE_ASSEMBLIES {
                uploaded.add(gpu, kernel, "assembly_parts", assembly_parts, 1)?;
            }
            let buffers = vec![storage(gpu, "edits", edits)?, storage(gpu, "new_dynamics", dynamics)?];
            uploaded.scatters.push(Scatter { kernel: BODIES, items: edits.len() as u32, buffers });
        }
        uploaded.add(gpu, RIDERS, "riders", &uploads.riders, 1)?;
        Ok(uploaded)
    }

    pub fn of_hulls(gpu: &Gpu, writes: &[GeometryWrite]) -> Result<Self> {
        let mut uploaded = Self::default();
        uploaded.add(gpu, HULLS, "geometry_writes", writes, RECORDS_PER_WRITE).map(|()| uploaded)
    }

    fn add<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        kernel: Kernel,
        name: &'static str,
        writes: &[T],
        items_each: u32,
    ) -> Result<()> {
        for part in writes.chunks(gpu.binding_limit().0 as usize / size_of::<T>()) {
            self.scatters.push(Scatter {
                kernel,
                items: items_each * part.len() as u32,
                buffers: vec![storage(gpu, name, part)?],
            });
        }
        Ok(())
    }

    pub fn has_edits(&self) -> bool {
        !self.scatters.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        self.scatters.iter().flat_map(|scatter| &scatter.buffers).map(|(_, buffer)| buffer.size()).sum()
    }
}

fn storage<T: bytemuck::Pod>(gpu: &Gpu, name: &'static str, data: &[T]) -> Result<(&'static str, Buffer)> {
    Ok((name, gpu.upload(name, data, wgpu::BufferUsages::STORAGE)?))
}

pub fn needed(needs: &super::Needs) -> Vec<Kernel> {
    let mut kernels = vec![HULLS, SHAPES, BODIES, DYNAMICS];
    kernels.extend(needs.has_sleepers.then_some(WAKE_REQUESTS));
    kernels.extend(needs.feature_counts.has_kinematics.then_some(RIDERS));
    if needs.feature_counts.joint_slots > 0 {
        kernels.extend([JOINTS, TARGETS]);
        kernels.extend(MOVE_ASSEMBLIES);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &super::TickInputs, _: &super::SizeEstimate) {
    scatter(recorder, &inputs.uploads, inputs.has_sleepers());
}

pub fn scatter(recorder: &mut Recorder<'_>, uploaded: &Uploaded, has_sleepers: bool) {
    for Scatter { kernel, items, buffers } in &uploaded.scatters {
        let buffers: Vec<_> = buffers.iter().map(|(name, buffer)| (*name, buffer)).collect();
        if *kernel == BODIES && has_sleepers {
            recorder.run_with(WAKE_REQUESTS, Size::Items(*items), Launch::default(), &buffers);
        }
        recorder.run_with(*kernel, Size::Items(*items), Launch::default(), &buffers);
        if *kernel == BODIES {
            recorder.run_with(DYNAMICS, Size::Items(*items), Launch::default(), &buffers);
        }
    }
}
