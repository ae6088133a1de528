//! Moves the bodies to where the solver took them, writes their reports, and hashes them.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};

const BODIES: Kernel = Kernel::new("finish/bodies");
const DIGEST: Kernel = Kernel::new("finish/digest");

pub fn kernels() -> Vec<Kernel> {
    vec![BODIES, DIGEST]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.is_hashed { vec![BODIES, DIGEST] } else { vec![BODIES] }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(BODIES, estimate.bodies(recorder));
    record_hash(recorder, inputs, estimate);
}

/// Updates the hash, which is a sum over bodies. If the tick before was hashed too, only the active bodies' terms have
/// to be replaced.
pub fn record_hash(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let params = &inputs.params;
    if params.is_hashed == 1 {
        let size = if params.rehash == 1 { Size::Items(params.body_slots) } else { estimate.bodies(recorder) };
        recorder.run(DIGEST, size);
    }
}
