//! Applies the explosions that act by area, once the tree holds the tick's edits and can say what is in a shadow.
//!
//! Each blast has dispatches of its own, since one blast takes an invocation dozens of rays.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::switch;

const WAKE_REQUESTS: Kernel = Kernel::new("blasts/wake_requests");
const SHAPES: Kernel = Kernel::new("blasts/shapes");
const PIECES: Kernel = Kernel::new("blasts/pieces");

pub fn kernels() -> Vec<Kernel> {
    [&[WAKE_REQUESTS][..], &SHAPES.variants(switch::CONCAVE), &PIECES.variants(switch::CONCAVE)].concat()
}

/// The kernels that push the shapes that a world has.
fn pushing(counts: &FeatureCounts) -> impl Iterator<Item = Kernel> {
    let kernels = [SHAPES].into_iter().chain(counts.has_fractures.then_some(PIECES));
    kernels.map(|kernel| kernel.switched(switch::CONCAVE, counts.may_have_concave()))
}

/// A world with breakable bodies is taken to have blasts sooner or later.
pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    if counts.has_blasts || counts.has_fractures {
        pushing(counts).chain([WAKE_REQUESTS]).collect()
    } else {
        Vec::new()
    }
}

pub fn record_wake_requests(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if let Some(fields) = &inputs.fields
        && inputs.feature_counts.has_blasts
        && inputs.has_sleepers()
    {
        let shapes = Size::Items(inputs.params.leaf_count);
        recorder.run_with(WAKE_REQUESTS, shapes, Launch::default(), &[("fields", fields)]);
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let Some(fields) = &inputs.fields else { return };
    for &index in &inputs.blast_rows {
        for kernel in pushing(&inputs.feature_counts) {
            let shapes = Size::Items(inputs.params.leaf_count);
            recorder.run_with(
                kernel,
                shapes,
                Launch { index, mode: inputs.feature_counts.is_planar.into() },
                &[("fields", fields)],
            );
        }
    }
}
