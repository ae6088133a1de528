//! What a tick does when the device cannot give it the room that it needs.
//!
//! First the tick takes back the room of the pairs that end in it, which it would otherwise hold until its end. That
//! changes no result. If the room is still too little, the tick is skipped: its edits stand, pairs that have ended are
//! reported, and nothing moves. A skipped tick leaves an ordinary state, so the next one simply tries again.

use super::control::update_dispatch_sizes;
use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Counter, Phase};

const RELEASE_OLD: Kernel = Kernel::new("overflow/release_old");
const RELEASE_DEAD: Kernel = Kernel::new("overflow/release_dead");
const SET_ASIDE: Kernel = Kernel::new("overflow/set_aside");
const PUT_BACK: Kernel = Kernel::new("overflow/put_back");
const RECOUNT: Kernel = Kernel::new("overflow/recount");
const SHRINK: Kernel = Kernel::new("overflow/shrink");
const DEFER: Kernel = Kernel::new("overflow/defer");
const JOINTS: Kernel = Kernel::new("overflow/joints");
const BODIES: Kernel = Kernel::new("overflow/bodies");

pub fn kernels() -> Vec<Kernel> {
    vec![RELEASE_OLD, RELEASE_DEAD, SET_ASIDE, PUT_BACK, RECOUNT, SHRINK, DEFER, JOINTS, BODIES]
}

/// What a skipped tick had no room for. Recordings store these names.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum SkipPoint {
    Pairs,
    Triangles,
    Manifolds,
}

impl SkipPoint {
    /// Returns what a tick that stalled at `phase` had no room for, or `None` if a tick cannot be skipped from there.
    pub fn of_phase(phase: Phase) -> Option<Self> {
        [Self::Pairs, Self::Triangles, Self::Manifolds].into_iter().find(|point| point.phase() == phase)
    }

    /// Returns the first phase that does not run.
    pub fn phase(self) -> Phase {
        match self {
            Self::Pairs => Phase::Search,
            Self::Triangles => Phase::Concave,
            Self::Manifolds => Phase::Contacts,
        }
    }
}

/// Sizes a dispatch by what a table can hold, since the last report says little about a tick that overflows.
fn whole_table(recorder: &Recorder<'_>, table: Table) -> Size {
    Size::Items(recorder.columns.capacity(table))
}

/// Takes back the room of the pairs that end in this tick. A second run finds none, so an attempt may repeat it.
pub fn record_reclaim(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let pairs = whole_table(recorder, Table::Pairs);
    // The search needs room in the list of pairs, so that list is compacted too. In a later phase, `pairs/update` has
    // already marked the pairs that end, and it is enough to release them.
    if inputs.params.phase == Phase::Search {
        recorder.run(RELEASE_OLD, pairs);
        recorder.run(SET_ASIDE, pairs);
        recorder.run(PUT_BACK, pairs);
        recorder.run(RECOUNT, Size::Groups(1));
        update_dispatch_sizes(recorder);
    } else {
        recorder.run(RELEASE_DEAD, pairs);
    }
}

/// Takes the place of the search for new pairs, by shrinking the moved boxes until they can make none.
pub fn record_shrink(recorder: &mut Recorder<'_>, _: &TickInputs, _: &SizeEstimate) {
    update_dispatch_sizes(recorder);
    recorder.run(SHRINK, Counter::MovedShapes.indirect());
}

/// Takes the place of the narrow phase and the events, by leaving the queued pairs to the next tick.
pub fn record_pairs(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let pairs = whole_table(recorder, Table::Pairs);
    // New tolerances and an edited height field send pairs to the narrow phase whatever their slack. Both hold for this
    // tick alone, so every pair's slack has to be spent for the next tick to do the same.
    let defers_all = inputs.params.reexamine == 1 || inputs.feature_counts.has_edited_heights;
    recorder.run(RELEASE_DEAD, pairs);
    recorder.run_with(DEFER, pairs, Launch { index: 0, mode: defers_all.into() }, &[]);
}

/// Takes the place of the solver, and of the kernel that moves the bodies.
pub fn record_bodies(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.joint_slots > 0 {
        recorder.run(JOINTS, whole_table(recorder, Table::Joints));
    }
    recorder.run(BODIES, whole_table(recorder, Table::Bodies));
}
