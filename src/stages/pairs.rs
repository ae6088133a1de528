//! Keeps the list of pairs equal to the set of overlapping fat boxes, and picks those for the narrow phase.

use super::{SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::{Counter, WideQuery};

const SEARCH: Kernel = Kernel::new("pairs/search");
const SEARCH_WIDE: Kernel = Kernel::new("pairs/search_wide");
const CHECK: Kernel = Kernel::new("control/check_pairs");
const TRIAGE: Kernel = Kernel::new("pairs/update");
const SETTLE: Kernel = Kernel::new("pairs/settle");
pub const KERNELS: &[Kernel] = &[SEARCH, SEARCH_WIDE, CHECK, TRIAGE, SETTLE];

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    count_launches(recorder);
    recorder.run(SEARCH, Counter::MovedShapes.indirect());
    count_launches(recorder);
    recorder.run(SEARCH_WIDE, Counter::WideQueries.indirect());
    recorder.run(CHECK, Size::Groups(1));
    record_update(recorder, inputs, estimate);
}

/// Keeps, drops or queues each pair, once the new ones have been found.
pub fn record_update(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(TRIAGE, estimate.pairs(recorder));
    recorder.run(SETTLE, Counter::MovedShapes.indirect());
}
