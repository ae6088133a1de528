//! Incremental graph colouring: a manifold keeps its colour for life, and new ones claim theirs in rounds.

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{COLOR_ROUNDS, Counter, LAST_TURN, switch};

const GATHER: Kernel = Kernel::new("color/gather");
const CLAIM: Kernel = Kernel::new("color/claim");
const CLAIM_IN_TURN: Kernel = CLAIM.switched(switch::IN_TURN, true);
const LAY_OUT: Kernel = Kernel::new("color/lay_out");
pub const KERNELS: &[Kernel] = &[GATHER, CLAIM, CLAIM_IN_TURN, LAY_OUT];

pub fn record(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(GATHER, estimate.pairs(recorder));
    if estimate.is_short(recorder, Counter::ColorCandidates, 1.0) {
        recorder.run_at(CLAIM_IN_TURN, Size::Groups(1), LAST_TURN * COLOR_ROUNDS);
    } else {
        let size = estimate.size(recorder, Counter::ColorCandidates, Table::Manifolds, 1.0);
        (0..=COLOR_ROUNDS).for_each(|round| recorder.run_at(CLAIM, size, round + LAST_TURN * round));
    }
    recorder.run(LAY_OUT, Size::Groups(1));
}
