//! Keeps the list of pairs equal to the set of overlapping fat boxes, and queues pairs for the narrow phase.

use super::control::update_dispatch_sizes;
use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::Counter;
use crate::schema::tables::Table;

const SEARCH: Kernel = Kernel::new("pairs/search");
const SEARCH_WIDE: Kernel = Kernel::new("pairs/search_wide");
const CHECK_PAIRS: Kernel = Kernel::new("control/check_pairs");
const UPDATE: Kernel = Kernel::new("pairs/update");
const SETTLE: Kernel = Kernel::new("pairs/settle");

pub fn kernels() -> Vec<Kernel> {
    vec![SEARCH, SEARCH_WIDE, CHECK_PAIRS, UPDATE, SETTLE]
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(SEARCH, estimate.list_of_long_items(recorder, Counter::MovedShapes, Table::Shapes));
    update_dispatch_sizes(recorder);
    recorder.run(SEARCH_WIDE, Counter::WideQueries.indirect());
    recorder.run(CHECK_PAIRS, Size::Groups(1));
    record_update(recorder, inputs, estimate);
}

/// Keeps, drops or queues each pair, once the new ones have been found.
pub fn record_update(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    if estimate.expects_pairs {
        recorder.run(UPDATE, estimate.pairs(recorder));
    }
    recorder.run(SETTLE, Counter::MovedShapes.indirect());
}
