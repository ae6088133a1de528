//! Swept, fattened boxes. Only a proxy that leaves its fat box counts as moved.

use super::{SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder};
use crate::schema::Counter;
use crate::schema::tables::Table;

const UPDATE: Kernel = Kernel::new("bounds/update");
pub const KERNELS: &[Kernel] = &[UPDATE];

pub fn record(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(UPDATE, estimate.size(recorder, Counter::KeptShapes, Table::Shapes, 1.0));
    count_launches(recorder);
}
