//! Begins and ends, hits, and streamed contacts. Each list has a place for every pair or manifold. Hits and streamed
//! contacts are left out of a tick's report only if the device cannot give their lists that much room.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::Counter;

const TOUCHES: Kernel = Kernel::new("events/touches");
const FIND_HITS: Kernel = Kernel::new("events/hits");
const CONTACTS: Kernel = Kernel::new("events/contacts");
const TALLY: Kernel = Kernel::new("events/strongest_tally");
const CHOOSE: Kernel = Kernel::new("events/strongest_choose");
const KEEP: Kernel = Kernel::new("events/strongest_keep");
pub const KERNELS: &[Kernel] = &[TOUCHES, FIND_HITS, CONTACTS, TALLY, CHOOSE, KEEP];

/// The bytes in the key that hits are ranked by.
const KEY_BYTES: u32 = 12;

pub fn needed(Needs { feature_counts, ranks_hits, .. }: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    kernels.extend(feature_counts.has_touches.then_some(TOUCHES));
    kernels.extend(feature_counts.has_streams.then_some(CONTACTS));
    kernels.extend(feature_counts.has_hits.then_some(FIND_HITS));
    if feature_counts.has_hits && *ranks_hits {
        kernels.extend([TALLY, CHOOSE, KEEP]);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let pairs = estimate.pairs(recorder);
    if inputs.feature_counts.has_touches {
        recorder.run(TOUCHES, pairs);
    }
    if inputs.feature_counts.has_streams {
        recorder.run(CONTACTS, pairs);
    }
    if !inputs.feature_counts.has_hits {
        return;
    }
    let is_ranked = inputs.params.strongest_hits > 0;
    let (list, index) = if is_ranked { ("all_hits", Counter::AllHits) } else { ("hits", Counter::Hits) };
    recorder.run_bound(
        FIND_HITS,
        pairs,
        Launch { index: index.index(), mode: 0 },
        &[("found_hits", recorder.column(list))],
    );
    if is_ranked {
        count_launches(recorder);
        for byte in 0..KEY_BYTES {
            recorder.run_at(TALLY, Counter::AllHits.indirect(), byte);
            recorder.run_at(CHOOSE, Size::Groups(1), byte);
        }
        recorder.run(KEEP, Counter::AllHits.indirect());
    }
}
