//! Incremental graph colouring. A manifold keeps its colour for life, and new manifolds bid for theirs in rounds.

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{COLOR_ROUNDS, Counter, LAST_TURN, switch};

const GATHER: Kernel = Kernel::new("color/gather");
const CLAIM: Kernel = Kernel::new("color/claim");
const CLAIM_IN_TURN: Kernel = CLAIM.switched(switch::IN_TURN, true);
const LAY_OUT: Kernel = Kernel::new("color/lay_out");

pub fn kernels() -> Vec<Kernel> {
    vec![GATHER, CLAIM, CLAIM_IN_TURN, LAY_OUT]
}

pub fn record(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    if !estimate.expects_pairs {
        return;
    }
    recorder.run(GATHER, estimate.pairs(recorder));
    // Each round settles the bids of the round before, so there is one more than there are rounds of bids.
    if estimate.fits_one_group(recorder, Counter::ColorCandidates, 1.0) {
        recorder.run_at(CLAIM_IN_TURN, Size::Groups(1), rounds(0, COLOR_ROUNDS));
    } else {
        let candidates = estimate.list(recorder, Counter::ColorCandidates, Table::Manifolds, 1.0);
        for round in 0..=COLOR_ROUNDS {
            recorder.run_at(CLAIM, candidates, rounds(round, round));
        }
    }
    recorder.run(LAY_OUT, Size::Groups(1));
}

/// Packs the first and the last round of a dispatch into its `launch.index`.
fn rounds(first: u32, last: u32) -> u32 {
    first + LAST_TURN * last
}
