//! The poses to draw, which the GPU interpolates between the start and the end of the last tick.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Buffer, Kernel, Launch, Recorder, Size};
use crate::schema::column;

const PREVIOUS_POSES: Kernel = Kernel::new("transforms/previous_poses");
const WRITE: Kernel = Kernel::new("transforms/write");

pub fn kernels() -> Vec<Kernel> {
    vec![PREVIOUS_POSES, WRITE]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.is_drawn { kernels() } else { Vec::new() }
}

pub fn record_previous_poses(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.is_drawn {
        recorder.run(PREVIOUS_POSES, estimate.bodies(recorder));
    }
}

/// Writes a transform for each body slot to `output`. This is recorded between ticks.
///
/// `blend` holds a [`Blend`](crate::schema::Blend), and `reassigned_slots` lists the slots that gain or lose a body by
/// a pending edit or in a tick in flight, encoded as `Pipeline::reassigned_slots` describes.
pub fn write(
    recorder: &mut Recorder<'_>,
    blend: &Buffer,
    reassigned_slots: &Buffer,
    body_slots: u32,
    output: wgpu::BindingResource<'_>,
) {
    // If a column has grown since the last tick, its contents are still in the old store.
    let columns = recorder.columns;
    let resources = [
        ("blend", blend.as_entire_binding()),
        ("bodies", columns.contents(column::BODIES).binding()),
        ("previous_poses_in", columns.contents(column::PREVIOUS_POSES).binding()),
        ("handovers", reassigned_slots.as_entire_binding()),
        ("words", output),
    ];
    recorder.begin_stage("transforms");
    recorder.run_bound(WRITE, Size::Items(body_slots), Launch::default(), &resources);
}
