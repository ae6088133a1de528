//! Incremental graph colouring. A manifold keeps its colour for life, and new manifolds bid for theirs in rounds.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{COLOR_ROUNDS, Counter, switch, turns};

const GATHER: Kernel = Kernel::new("color/gather");
const CLAIM: Kernel = Kernel::new("color/claim");

/// One workgroup takes all the rounds if each of its invocations is expected to have at most this many candidates.
const CANDIDATES_PER_INVOCATION: u32 = 8;

fn variants(has_groups: bool) -> Vec<Kernel> {
    let [claim, claim_in_turn] = CLAIM.switched(switch::GROUPED, has_groups).variants(switch::IN_TURN);
    vec![GATHER.switched(switch::GROUPED, has_groups), claim, claim_in_turn]
}

pub fn kernels() -> Vec<Kernel> {
    [variants(false), variants(true)].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    variants(needs.plan.has_groups)
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if !estimate.expects_pairs {
        return;
    }
    recorder.run(GATHER.switched(switch::GROUPED, inputs.plan.has_groups), estimate.pairs(recorder));
    let claim = CLAIM.switched(switch::GROUPED, inputs.plan.has_groups);
    // Each round settles the bids of the round before, so there is one more than there are rounds of bids.
    if estimate.fits_one_group(recorder, Counter::ColorCandidates, 1.0, CANDIDATES_PER_INVOCATION) {
        recorder.run_at(claim.switched(switch::IN_TURN, true), Size::Groups(1), turns(0, COLOR_ROUNDS));
    } else {
        let candidates = estimate.list(recorder, Counter::ColorCandidates, Table::Manifolds, 1.0);
        for round in 0..=COLOR_ROUNDS {
            recorder.run_at(claim, candidates, turns(round, round));
        }
    }
}
