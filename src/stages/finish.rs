//! Moves the bodies to where the solver took them, writes the report, and takes their hash.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};

const BODIES: Kernel = Kernel::new("finish/bodies");
const DIGEST: Kernel = Kernel::new("finish/digest");
pub const KERNELS: &[Kernel] = &[BODIES, DIGEST];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.is_hashed { vec![BODIES, DIGEST] } else { vec![BODIES] }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(BODIES, estimate.bodies(recorder));
    record_hash(recorder, inputs, estimate);
}

pub fn record_hash(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.params.is_hashed == 1 {
        let listed = estimate.bodies(recorder);
        recorder.run(DIGEST, if inputs.params.rehash == 1 { Size::Items(inputs.params.body_slots) } else { listed });
    }
}
