//! Incremental graph colouring: a manifold keeps its colour for life, and new ones claim theirs in rounds.

use super::{Forecast, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size};
use crate::layout::{CLAIMANTS, COLOR_ROUNDS, Claimant};
use crate::state::Table;

const GATHER: Kernel = Kernel::new("color/gather");
const CLAIM: Kernel = Kernel::new("color/claim");
const LAY_OUT: Kernel = Kernel::new("color/lay_out");
pub const KERNELS: &[Kernel] = &[GATHER, CLAIM, LAY_OUT];

pub const COLUMNS: &[(Table, Column)] = &[(Table::Manifolds, Column::scratch::<Claimant>("claimants"))];

pub fn record(recorder: &mut Recorder<'_>, _: &Plan, forecast: &Forecast) {
    recorder.run(GATHER, forecast.pairs(recorder));
    for round in 0..=COLOR_ROUNDS {
        recorder.run_at(CLAIM, forecast.size(recorder, CLAIMANTS, Table::Manifolds, 1.0), round);
    }
    recorder.run(LAY_OUT, Size::Groups(1));
}
