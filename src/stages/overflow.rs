//! What a tick does when the device cannot give it the room that it needs.
//!
//! First it takes back the room of the pairs that end in it, which it would otherwise hold until its end. That changes
//! no result. If the room is still too little, the tick is skipped: its edits stand, pairs that have ended are reported,
//! and nothing moves. What it leaves is an ordinary state between two ticks, so the next one simply tries again.

use super::{SizeEstimate, TickInputs, count_launches};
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
pub const KERNELS: &[Kernel] =
    &[RELEASE_OLD, RELEASE_DEAD, SET_ASIDE, PUT_BACK, RECOUNT, SHRINK, DEFER, JOINTS, BODIES];

/// What a skipped tick had no room for. Recordings store these names.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum SkipPoint {
    Pairs,
    Triangles,
    Manifolds,
}

impl SkipPoint {
    /// None for a phase that needs no room of these kinds.
    pub fn of_phase(phase: Phase) -> Option<Self> {
        [Self::Pairs, Self::Triangles, Self::Manifolds].into_iter().find(|point| point.phase() == phase)
    }

    /// The first phase that does not run.
    pub fn phase(self) -> Phase {
        match self {
            Self::Pairs => Phase::Search,
            Self::Triangles => Phase::Concave,
            Self::Manifolds => Phase::Contacts,
        }
    }
}

/// The last report says little of a tick that overflows, so its dispatches are sized by what a table can hold.
fn all(recorder: &Recorder<'_>, table: Table) -> Size {
    Size::Items(recorder.columns.capacity(table))
}

/// Takes back the room of the pairs that end in this tick. Running it again finds none.
pub fn record_reclaim(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let pairs = all(recorder, Table::Pairs);
    if inputs.params.phase == Phase::Search {
        recorder.run(RELEASE_OLD, pairs);
        recorder.run(SET_ASIDE, pairs);
        recorder.run(PUT_BACK, pairs);
        recorder.run(RECOUNT, Size::Groups(1));
    } else {
        recorder.run(RELEASE_DEAD, pairs);
    }
}

/// Takes the place of the search for new pairs.
pub fn record_shrink(recorder: &mut Recorder<'_>, _: &TickInputs, _: &SizeEstimate) {
    count_launches(recorder);
    recorder.run(SHRINK, Counter::MovedShapes.indirect());
}

/// Takes the place of the narrow phase and the events.
pub fn record_pairs(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let pairs = all(recorder, Table::Pairs);
    // New tolerances and reshaped ground have pairs looked at whatever their slack, and both lapse with this tick.
    let defers_all = inputs.params.reexamine == 1 || inputs.feature_counts.has_edited_heights;
    recorder.run(RELEASE_DEAD, pairs);
    recorder.run_with(DEFER, pairs, Launch { index: 0, mode: defers_all.into() }, &[]);
}

/// Takes the place of the solver, and of the kernel that moves the bodies.
pub fn record_bodies(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.joint_slots > 0 {
        recorder.run(JOINTS, all(recorder, Table::Joints));
    }
    recorder.run(BODIES, all(recorder, Table::Bodies));
}
