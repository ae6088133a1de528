//! Updates the swept, fattened boxes of the active shapes. Only a proxy that leaves its fat box counts as moved.

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder};

const UPDATE: Kernel = Kernel::new("bounds/update");

pub fn kernels() -> Vec<Kernel> {
    vec![UPDATE]
}

pub fn record(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(UPDATE, estimate.shapes(recorder));
}
