//! Scatters a tick's uploads into their slots.

use bytemuck::Pod;

use super::{Needs, SizeEstimate, TickInputs};
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Launch, Recorder, Size};
use crate::model::{EditBatch, Uploads};
use crate::schema::{GeometryWrite, RECORDS_PER_WRITE};

const GEOMETRY: Kernel = Kernel::new("edits/geometry");
const SHAPES: Kernel = Kernel::new("edits/shapes");
const PIECES: Kernel = Kernel::new("edits/pieces");
const JOINTS: Kernel = Kernel::new("edits/joints");
const ROTATION_AXES: Kernel = Kernel::new("edits/rotation_axes");
const TARGETS: Kernel = Kernel::new("edits/targets");
const ASSEMBLY_JOIN: Kernel = Kernel::new("edits/assembly_join");
const ASSEMBLY_FOLLOW: Kernel = Kernel::new("edits/assembly_follow");
const ASSEMBLY_LEAD: Kernel = Kernel::new("edits/assembly_lead");
const WAKE_REQUESTS: Kernel = Kernel::new("edits/wake_requests");
const BODIES: Kernel = Kernel::new("edits/bodies");
const PIECE_PUSHES: Kernel = Kernel::new("edits/piece_pushes");
const DYNAMICS: Kernel = Kernel::new("edits/dynamics");
const ATTACHMENTS: Kernel = Kernel::new("edits/attachments");

/// The kernels that teleport assemblies, which are bodies connected by joints, in the order in which they run.
const MOVE_ASSEMBLIES: [Kernel; 3] = [ASSEMBLY_JOIN, ASSEMBLY_FOLLOW, ASSEMBLY_LEAD];

pub fn kernels() -> Vec<Kernel> {
    let mut kernels =
        vec![GEOMETRY, PIECES, SHAPES, JOINTS, ROTATION_AXES, TARGETS, WAKE_REQUESTS, BODIES, DYNAMICS, ATTACHMENTS];
    kernels.push(PIECE_PUSHES);
    kernels.extend(MOVE_ASSEMBLIES);
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = vec![GEOMETRY, SHAPES, BODIES, DYNAMICS];
    if needs.has_sleepers {
        kernels.push(WAKE_REQUESTS);
    }
    if needs.feature_counts.has_fractures {
        kernels.extend([PIECES, PIECE_PUSHES]);
    }
    if needs.feature_counts.has_kinematics {
        kernels.push(ATTACHMENTS);
    }
    if needs.feature_counts.joint_slots > 0 {
        kernels.extend([JOINTS, TARGETS]);
        kernels.extend(MOVE_ASSEMBLIES);
    }
    if needs.feature_counts.has_general_joints {
        kernels.push(ROTATION_AXES);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    scatter(recorder, &inputs.uploads, inputs.has_sleepers(), inputs.feature_counts.has_fractures);
}

/// Records the dispatches of some uploads, in the order that [`Uploaded::new`] gave them.
pub fn scatter(recorder: &mut Recorder<'_>, uploaded: &Uploaded, has_sleepers: bool, has_fractures: bool) {
    for scatter in &uploaded.scatters {
        match scatter {
            Scatter::Writes { kernel, invocations, binding, writes } => {
                recorder.run_with(*kernel, Size::Items(*invocations), Launch::default(), &[(binding, writes)]);
            }
            Scatter::BodyEdits { count, edits, dynamics } => {
                let size = Size::Items(*count);
                let buffers = [("edits", edits), ("new_dynamics", dynamics)];
                if has_sleepers {
                    recorder.run_with(WAKE_REQUESTS, size, Launch::default(), &buffers);
                }
                recorder.run_with(BODIES, size, Launch::default(), &buffers);
                recorder.run_with(DYNAMICS, size, Launch::default(), &buffers);
                if has_fractures {
                    recorder.run_with(PIECE_PUSHES, size, Launch::default(), &buffers);
                }
            }
        }
    }
}

/// An uploaded list, and how it is applied.
enum Scatter {
    /// A list that a single kernel applies. The kernel knows the list as `binding`.
    Writes { kernel: Kernel, invocations: u32, binding: &'static str, writes: Buffer },
    /// One dispatch's worth of edits to bodies, and the `Dynamics` records that some of them refer to.
    BodyEdits { count: u32, edits: Buffer, dynamics: Buffer },
}

/// A tick's uploads. They are in buffers of their own, so that no later tick overwrites them before this one has run.
#[derive(Default)]
pub struct Uploaded {
    scatters: Vec<Scatter>,
    /// The number of shapes that are written.
    pub shapes: u32,
    pub edited_bodies: u32,
    /// The number of edited bodies that are mirrored or have been removed, and so may appear in the report.
    pub reported_bodies: u32,
    /// The number of writes to joints and to their targets.
    pub joints: u32,
    /// The slots that gain or lose a body.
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
        uploaded.add_geometry(gpu, &uploads.geometry)?;
        uploaded.add_writes(gpu, PIECES, "piece_writes", &uploads.pieces, 1)?;
        uploaded.add_writes(gpu, SHAPES, "shape_writes", &uploads.shapes, 1)?;
        uploaded.add_writes(gpu, JOINTS, "joint_writes", &uploads.joints, 1)?;
        uploaded.add_writes(gpu, ROTATION_AXES, "rotation_writes", &uploads.rotations, 1)?;
        uploaded.add_writes(gpu, TARGETS, "target_writes", &uploads.targets, 1)?;
        for batch in &uploads.batches {
            uploaded.add_batch(gpu, batch)?;
        }
        uploaded.add_writes(gpu, ATTACHMENTS, "attachments", &uploads.attachments, 1)?;
        Ok(uploaded)
    }

    /// Uploads nothing but records of the geometry pool, as a rollback does.
    pub fn of_geometry(gpu: &Gpu, writes: &[GeometryWrite]) -> Result<Self> {
        let mut uploaded = Self::default();
        uploaded.add_geometry(gpu, writes)?;
        Ok(uploaded)
    }

    fn add_geometry(&mut self, gpu: &Gpu, writes: &[GeometryWrite]) -> Result<()> {
        self.add_writes(gpu, GEOMETRY, "geometry_writes", writes, RECORDS_PER_WRITE)
    }

    fn add_batch(&mut self, gpu: &Gpu, batch: &EditBatch) -> Result<()> {
        for kernel in MOVE_ASSEMBLIES {
            self.add_writes(gpu, kernel, "assembly_parts", &batch.assembly_parts, 1)?;
        }
        self.scatters.push(Scatter::BodyEdits {
            count: batch.edits.len() as u32,
            edits: upload(gpu, "edits", &batch.edits)?,
            dynamics: upload(gpu, "new_dynamics", &batch.dynamics)?,
        });
        Ok(())
    }

    /// Uploads a list in as many pieces as the device's limit on a binding calls for. An empty list adds nothing.
    fn add_writes<T: Pod>(
        &mut self,
        gpu: &Gpu,
        kernel: Kernel,
        binding: &'static str,
        writes: &[T],
        invocations_each: u32,
    ) -> Result<()> {
        let (max_bytes, _) = gpu.binding_limit();
        for piece in writes.chunks(max_bytes as usize / size_of::<T>()) {
            let invocations = invocations_each * piece.len() as u32;
            self.scatters.push(Scatter::Writes { kernel, invocations, binding, writes: upload(gpu, binding, piece)? });
        }
        Ok(())
    }

    pub fn has_edits(&self) -> bool {
        !self.scatters.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        let mut bytes = 0;
        for scatter in &self.scatters {
            bytes += match scatter {
                Scatter::Writes { writes, .. } => writes.size(),
                Scatter::BodyEdits { edits, dynamics, .. } => edits.size() + dynamics.size(),
            };
        }
        bytes
    }
}

fn upload<T: Pod>(gpu: &Gpu, label: &'static str, data: &[T]) -> Result<Buffer> {
    gpu.upload(label, data, wgpu::BufferUsages::STORAGE)
}
