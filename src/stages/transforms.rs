//! Poses to draw, which are blended on the GPU between the two ends of the last tick.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Buffer, Kernel, Launch, Recorder, Size};

const TRAILS: Kernel = Kernel::new("transforms/previous_poses");
const WRITE: Kernel = Kernel::new("transforms/write");
pub const KERNELS: &[Kernel] = &[TRAILS, WRITE];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.is_drawn { KERNELS.to_vec() } else { Vec::new() }
}

pub fn record_previous_poses(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.is_drawn {
        recorder.run(TRAILS, estimate.bodies(recorder));
    }
}

/// Between ticks.
pub fn write(
    recorder: &mut Recorder<'_>,
    blend: &Buffer,
    handovers: &Buffer,
    slots: u32,
    words: wgpu::BindingResource<'_>,
) {
    let [bodies, previous_poses] = ["bodies", "previous_poses"].map(|name| recorder.columns.contents(name).binding());
    let resources = [
        ("blend", blend.as_entire_binding()),
        ("bodies", bodies),
        ("previous_poses_in", previous_poses),
        ("handovers", handovers.as_entire_binding()),
        ("words", words),
    ];
    recorder.begin_stage("transforms");
    recorder.run_bound(WRITE, Size::Items(slots), Launch::default(), &resources);
}
