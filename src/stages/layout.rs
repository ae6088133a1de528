//! Lays out the constraints for the solver. It sorts them into small islands, tiles and the loose rest, as far as the
//! tick's [`SolverPlan`](super::SolverPlan) allows, and gives each its row.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::{COLORS_WITH_JACOBI, GROUP_FAMILIES, GROUP_SIZE, column, switch};

const JOIN_JOINTS: Kernel = Kernel::new("layout/join_joints");
const COUNT_ISLANDS: Kernel = Kernel::new("layout/count_islands");
const BIN: Kernel = Kernel::new("layout/bin");
const ENLIST: Kernel = Kernel::new("layout/enlist");
const PACK_TILES: Kernel = Kernel::new("layout/pack_tiles");
const PLACE: Kernel = Kernel::new("layout/place");
const PLACE_JOINTS: Kernel = Kernel::new("layout/place_joints");
const ALLOT_ROWS: Kernel = Kernel::new("layout/allot_rows");
const ALLOT_GROUPED_ROWS: Kernel = ALLOT_ROWS.switched(switch::GROUPED, true);

pub fn kernels() -> Vec<Kernel> {
    vec![JOIN_JOINTS, COUNT_ISLANDS, BIN, ENLIST, PACK_TILES, PLACE, PLACE_JOINTS, ALLOT_ROWS, ALLOT_GROUPED_ROWS]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if !needs.plan.has_groups {
        return vec![ALLOT_ROWS];
    }
    let mut kernels = vec![COUNT_ISLANDS, BIN, ENLIST, PACK_TILES, PLACE, ALLOT_GROUPED_ROWS];
    if needs.feature_counts.joint_slots > 0 {
        kernels.extend([JOIN_JOINTS, PLACE_JOINTS]);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.plan.has_groups {
        record_groups(recorder, inputs, estimate);
    } else if estimate.expects_pairs {
        recorder.run(ALLOT_ROWS, Size::Groups(COLORS_WITH_JACOBI));
    }
}

fn record_groups(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let has_joints = inputs.feature_counts.joint_slots > 0;
    let bodies = estimate.bodies(recorder);
    // The colouring has joined the islands of the contacts.
    if has_joints {
        recorder.run(JOIN_JOINTS, estimate.joints(recorder));
    }
    let counting = Launch { index: 0, mode: inputs.plan.limits_jacobi_rows.into() };
    match inputs.particle_worlds.as_deref() {
        Some((flags, kept)) => {
            let resources = [(column::PARTICLE_WORLDS.name(), flags.as_entire_binding())];
            recorder.run_kept(COUNT_ISLANDS, bodies, counting, &resources, Some((kept, 0)));
        }
        None => recorder.run_with(COUNT_ISLANDS, bodies, counting, &[]),
    }
    recorder.run_with(BIN, bodies, Launch { index: 0, mode: inputs.plan.has_tiles.into() }, &[]);
    if inputs.plan.has_tiles {
        recorder.run(ENLIST, estimate.rows(recorder));
        recorder.run(PACK_TILES, bodies);
    }
    recorder.run(PLACE, estimate.rows_and_bodies(recorder));
    if has_joints {
        recorder.run(PLACE_JOINTS, estimate.joints(recorder));
    }
    let groups: u32 = (0..GROUP_FAMILIES).map(|family| estimate.groups(recorder, family)).sum();
    recorder.run(ALLOT_GROUPED_ROWS, Size::Groups(COLORS_WITH_JACOBI + groups.div_ceil(GROUP_SIZE)));
}
