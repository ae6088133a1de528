//! Lists the begins and ends of touches, the hits, and the streamed contacts.
//!
//! Each list has a place for every pair or manifold. Hits and streamed contacts are left out of a tick's report only if
//! the device cannot give their lists that much room.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Column, Kernel, Launch, Recorder, Size};
use crate::schema::{Counter, Hit, column};

const TOUCHES: Kernel = Kernel::new("events/touches");
const CONTACTS: Kernel = Kernel::new("events/contacts");
const HITS: Kernel = Kernel::new("events/hits");
const STRONGEST_HISTOGRAM: Kernel = Kernel::new("events/strongest_histogram");
const STRONGEST_CHOOSE: Kernel = Kernel::new("events/strongest_choose");
const STRONGEST_KEEP: Kernel = Kernel::new("events/strongest_keep");

/// The size of the key that hits are ranked by: the impulse, and then the two shapes.
const KEY_BYTES: u32 = 12;

pub fn kernels() -> Vec<Kernel> {
    vec![TOUCHES, CONTACTS, HITS, STRONGEST_HISTOGRAM, STRONGEST_CHOOSE, STRONGEST_KEEP]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let mut kernels = Vec::new();
    if counts.has_touches {
        kernels.push(TOUCHES);
    }
    if counts.has_streams {
        kernels.push(CONTACTS);
    }
    if counts.has_hits {
        kernels.push(HITS);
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
