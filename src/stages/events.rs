//! Lists the begins and ends of touches, the hits, and the streamed contacts, and sorts the first two lists.
//!
//! Each list has a place for every pair or manifold. Hits and streamed contacts are left out of a tick's report only if
//! the device cannot give their lists that much room.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{AnyColumn, Column, Kernel, Launch, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Counter, Hit, SORT_WAYS, column, switch};

const TOUCHES: Kernel = Kernel::new("events/touches");
const CONTACTS: Kernel = Kernel::new("events/contacts");
const HITS: Kernel = Kernel::new("events/hits");
const STRONGEST_HISTOGRAM: Kernel = Kernel::new("events/strongest_histogram");
const STRONGEST_CHOOSE: Kernel = Kernel::new("events/strongest_choose");
const STRONGEST_KEEP: Kernel = Kernel::new("events/strongest_keep");
const SORT_TOUCHES: Kernel = Kernel::new("events/sort").joined("events/touch_order");
const SORT_HITS: Kernel = Kernel::new("events/sort").joined("events/hit_order");

/// The size of the key that hits are ranked by: the impulse, and then the two shapes.
const KEY_BYTES: u32 = 12;

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![TOUCHES, CONTACTS, HITS, STRONGEST_HISTOGRAM, STRONGEST_CHOOSE, STRONGEST_KEEP];
    kernels.extend(SORT_TOUCHES.variants(switch::FROM_SPARE));
    kernels.extend(SORT_HITS.variants(switch::FROM_SPARE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let mut kernels = Vec::new();
    if counts.has_touches {
        kernels.push(TOUCHES);
        kernels.extend(SORT_TOUCHES.variants(switch::FROM_SPARE));
    }
    if counts.has_streams {
        kernels.push(CONTACTS);
    }
    if counts.has_hits {
        kernels.push(HITS);
        kernels.extend(SORT_HITS.variants(switch::FROM_SPARE));
    }
    if counts.has_hits && needs.ranks_hits {
        kernels.extend([STRONGEST_HISTOGRAM, STRONGEST_CHOOSE, STRONGEST_KEEP]);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if !estimate.expects_pairs {
        return;
    }
    let counts = &inputs.feature_counts;
    let pairs = estimate.pairs(recorder);
    if counts.has_touches {
        recorder.run(TOUCHES, pairs);
    }
    if counts.has_streams {
        recorder.run(CONTACTS, pairs);
    }
    if counts.has_hits && inputs.params.strongest_hits > 0 {
        find_hits(recorder, pairs, column::ALL_HITS, Counter::AllHits);
        keep_strongest_hits(recorder);
    } else if counts.has_hits {
        find_hits(recorder, pairs, column::HITS, Counter::Hits);
    }
}

fn find_hits(recorder: &mut Recorder<'_>, pairs: Size, list: Column<Hit>, length: Counter) {
    let launch = Launch { index: length.index(), mode: 0 };
    recorder.run_bound(HITS, pairs, launch, &[("found_hits", recorder.column(list))]);
}

/// Finds the key of the weakest hit to keep by radix selection, a byte at a time, and then copies those that reach it.
fn keep_strongest_hits(recorder: &mut Recorder<'_>) {
    update_dispatch_sizes(recorder);
    for byte in 0..KEY_BYTES {
        recorder.run_at(STRONGEST_HISTOGRAM, Counter::AllHits.indirect(), byte);
        recorder.run_at(STRONGEST_CHOOSE, Size::Groups(1), byte);
    }
    recorder.run(STRONGEST_KEEP, Counter::AllHits.indirect());
}

/// Returns how many passes it takes to sort a list of at most so many events.
fn sort_passes(most_events: u32) -> u32 {
    if most_events <= 1 { 0 } else { (most_events - 1).ilog(SORT_WAYS) + 1 }
}

/// Puts the touches and the hits in the order of their events. The lists themselves stay whole, so an attempt that
/// takes the tick up at its report can do this again.
pub fn record_sort(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    let touches = estimate.list_of_long_items(recorder, Counter::Touches, Table::SpareTouches);
    let hits = estimate.list_of_long_items(recorder, Counter::Hits, Table::SpareHits);
    for (kernel, size, most) in
        [(SORT_TOUCHES, touches, estimate.touches_to_sort), (SORT_HITS, hits, estimate.hits_to_sort)]
    {
        for pass in 0..sort_passes(most) {
            recorder.run_at(kernel.switched(switch::FROM_SPARE, pass % 2 == 1), size, pass);
        }
    }
}

/// Returns the column in which [`record_sort`] leaves a list. Any other list of a report stays where it is.
pub fn sorted_column(list: AnyColumn, estimate: &SizeEstimate) -> AnyColumn {
    let ends_in_spare = |most_events| sort_passes(most_events) % 2 == 1;
    if list == column::TOUCHES.erased() && ends_in_spare(estimate.touches_to_sort) {
        column::SPARE_TOUCHES.erased()
    } else if list == column::HITS.erased() && ends_in_spare(estimate.hits_to_sort) {
        column::SPARE_HITS.erased()
    } else {
        list
    }
}
