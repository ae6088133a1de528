//! One pass of the solver: an iteration over every constraint that belongs to no small island.
//!
//! The loose constraints go first, in turns. The first turn is that of the constraints without a colour, called the
//! Jacobi set, and the second merges their sums into the bodies. The colours follow one by one, each with its joints
//! just before its contacts. The tiles come last, a grid at a time.

use crate::gpu::{Kernel, Launch, Recorder, Size, Tuning};
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{
    COLOR_COUNT, Counter, FIRST_COLOR_TURN, GEAR_BUCKETS, GROUP_FAMILIES, ISLAND_FAMILY, JACOBI_TURN, MERGE_TURN,
    SolverPass, UNCOLORED, switch, turns,
};
use crate::stages::{Needs, SizeEstimate, TickInputs};

const COLORS: Kernel = Kernel::new("solve/colors");
const TILES: Kernel = Kernel::new("solve/tiles");
const JOINTS: Kernel = Kernel::new("joints/iterate").joined("joints/buckets");
const GEARS: Kernel = Kernel::new("joints/gears").joined("joints/buckets");

/// The files that say what a pass does to a contact row.
const SUBSTEP_ROW: &str = "solve/substep_row";
const RESTITUTION_ROW: &str = "solve/restitution";

const TURN_COUNT: u32 = FIRST_COLOR_TURN + COLOR_COUNT;
/// What a new shape is expected to add to the items of each turn.
const ITEMS_PER_SHAPE: f32 = 0.25;
/// Turns share a workgroup if each of its invocations is expected to have at most this many items in each.
const ITEMS_PER_INVOCATION: u32 = 2;

/// Which optional parts of the constraints are compiled in.
#[derive(Clone, Copy)]
pub struct Extras {
    contacts: bool,
    joints: bool,
    general_joints: bool,
}

impl Extras {
    pub fn of(counts: &FeatureCounts) -> Self {
        Self { contacts: counts.has_extras, joints: counts.has_joint_extras, general_joints: counts.has_general_joints }
    }

    /// Lists the variants of a kernel that has the code of joints.
    pub fn joint_variants(kernel: Kernel) -> [Kernel; 3] {
        let with_extras = kernel.switched(switch::JOINT_EXTRAS, true);
        [kernel, with_extras, with_extras.switched(switch::GENERAL_JOINTS, true)]
    }

    /// Returns the variant of a kernel that has the code of these joints.
    pub fn for_joints(self, kernel: Kernel) -> Kernel {
        kernel.switched(switch::JOINT_EXTRAS, self.joints).switched(switch::GENERAL_JOINTS, self.general_joints)
    }
}

/// The kernels that a pass runs for each kind of constraint.
#[derive(Clone, Copy)]
pub struct ConstraintPass {
    loose_contacts: Kernel,
    grouped_contacts: Kernel,
    /// The kernel for joints between two bodies, and the kernel for gears. Restitution has neither.
    joints_and_gears: Option<[Kernel; 2]>,
    /// The `launch.mode` of every dispatch.
    mode: u32,
}

impl ConstraintPass {
    pub fn warm_start(extras: Extras) -> Self {
        Self::of_substep(extras, true, 0)
    }

    /// Returns the biased solve or the relaxing one. Both have the same kernels.
    pub fn iterate(extras: Extras, which: SolverPass) -> Self {
        Self::of_substep(extras, false, which.code())
    }

    fn of_substep(extras: Extras, is_warm_start: bool, mode: u32) -> Self {
        let in_pass = |kernel: Kernel| kernel.switched(switch::WARM_START, is_warm_start);
        let for_contacts =
            |kernel: Kernel| in_pass(kernel.joined(SUBSTEP_ROW).switched(switch::CONTACT_EXTRAS, extras.contacts));
        Self {
            loose_contacts: for_contacts(COLORS),
            grouped_contacts: for_contacts(TILES),
            joints_and_gears: Some([extras.for_joints(JOINTS), GEARS].map(in_pass)),
            mode,
        }
    }

    pub fn restitution() -> Self {
        Self {
            loose_contacts: COLORS.joined(RESTITUTION_ROW),
            // This kernel takes the small islands too, which unlike tiles can have uncoloured rows.
            grouped_contacts: TILES.joined(RESTITUTION_ROW).switched(switch::JACOBI, true),
            joints_and_gears: None,
            mode: 0,
        }
    }

    pub fn record(self, recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
        if inputs.plan.has_loose_constraints {
            self.record_loose(recorder, &inputs.feature_counts, estimate);
        }
        if inputs.plan.has_tiles {
            // The first grid has the contacts with static bodies, and goes last so that the floor has the last word.
            for family in (ISLAND_FAMILY + 1..GROUP_FAMILIES).rev() {
                self.record_groups(recorder, estimate, family);
            }
        }
    }

    /// Records the pass for the contacts of one family of group.
    pub fn record_groups(self, recorder: &mut Recorder<'_>, estimate: &SizeEstimate, family: u32) {
        let size = Size::Groups(estimate.groups(recorder, family));
        recorder.run_with(self.grouped_contacts, size, Launch { index: family, mode: self.mode }, &[]);
    }

    fn record_loose(self, recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate) {
        let has_uncolored_joints = self.joint_kernels(counts, JACOBI_TURN).next().is_some();
        let mut first = 0;
        while first < TURN_COUNT {
            let last = self.last_turn_of_dispatch(recorder, counts, estimate, first);
            for (kernel, bucket) in self.joint_kernels(counts, first) {
                let size = estimate.joint_list(recorder, Counter::JointSizes(bucket));
                recorder.run_with(kernel, size, Launch { index: bucket, mode: self.mode }, &[]);
            }
            // The joints' sums have to be merged even if there are no contacts.
            if estimate.expects_pairs || (has_uncolored_joints && (first..=last).contains(&MERGE_TURN)) {
                self.record_turns(recorder, estimate, first, last);
            }
            first = last + 1;
        }
    }

    /// Returns the last of the turns that share a dispatch with `first`. Turns share one while each is expected to fit
    /// one workgroup, and no joints have to go between them.
    fn last_turn_of_dispatch(
        self,
        recorder: &Recorder<'_>,
        counts: &FeatureCounts,
        estimate: &SizeEstimate,
        first: u32,
    ) -> u32 {
        let is_small = |turn| estimate.fits_one_group(recorder, items_of(turn), ITEMS_PER_SHAPE, ITEMS_PER_INVOCATION);
        let has_joints = |turn| self.joint_kernels(counts, turn).next().is_some();
        // A software driver would run the code of the Jacobi set, masked, for the rows of the colours too.
        let stops_at_colors = recorder.gpu.tuning.is_software && first < FIRST_COLOR_TURN;
        let end = if stops_at_colors { FIRST_COLOR_TURN } else { TURN_COUNT };
        let mut last = first;
        while last + 1 < end && is_small(last) && is_small(last + 1) && !has_joints(last + 1) {
            last += 1;
        }
        last
    }

    /// Lists a turn's joint buckets that are not empty, each with its kernel.
    fn joint_kernels(self, counts: &FeatureCounts, turn: u32) -> impl Iterator<Item = (Kernel, u32)> {
        let kernels = self.joints_and_gears.into_iter().flatten();
        let buckets = color_of(turn).into_iter().flat_map(|color| [color, GEAR_BUCKETS + color]);
        kernels
            .map(move |kernel| kernel.switched(switch::JACOBI, turn == JACOBI_TURN))
            .zip(buckets)
            .filter(|&(_, bucket)| counts.joint_buckets[bucket as usize] > 0)
    }

    /// Records one dispatch for the loose contacts in the turns from `first` to `last`. If there are several, a single
    /// workgroup takes them, with a barrier after each.
    fn record_turns(self, recorder: &mut Recorder<'_>, estimate: &SizeEstimate, first: u32, last: u32) {
        let size = if first < last {
            Size::Groups(1)
        } else {
            let table = if first == MERGE_TURN { Table::Bodies } else { Table::Manifolds };
            estimate.list(recorder, items_of(first), table, ITEMS_PER_SHAPE)
        };
        let kernel = self.variant_for_turns(recorder.gpu.tuning, first, last);
        recorder.run_with(kernel, size, Launch { index: turns(first, last), mode: self.mode }, &[]);
    }

    /// A GPU's compiler might round two variants differently, so on a GPU no estimate may choose between them, and
    /// every turn gets the variant that can take any. A software driver rounds all alike, and is a fifth faster without
    /// the barrier.
    fn variant_for_turns(self, tuning: Tuning, first: u32, last: u32) -> Kernel {
        let can_take_any = !tuning.is_software || first < FIRST_COLOR_TURN;
        let in_turn = can_take_any || first < last;
        self.loose_contacts.switched(switch::JACOBI, can_take_any).switched(switch::IN_TURN, in_turn)
    }

    /// Lists the variants that `record_turns` can choose on a device. Some may appear twice.
    fn loose_contact_variants(self, tuning: Tuning) -> [Kernel; 3] {
        [(JACOBI_TURN, MERGE_TURN), (FIRST_COLOR_TURN, FIRST_COLOR_TURN), (FIRST_COLOR_TURN, TURN_COUNT - 1)]
            .map(|(first, last)| self.variant_for_turns(tuning, first, last))
    }
}

/// Returns the colour that a turn solves. The merge has none.
fn color_of(turn: u32) -> Option<u32> {
    match turn {
        JACOBI_TURN => Some(UNCOLORED),
        MERGE_TURN => None,
        _ => Some(turn - FIRST_COLOR_TURN),
    }
}

/// Returns the counter of a turn's contact rows, or of the bodies that the merge goes over.
fn items_of(turn: u32) -> Counter {
    color_of(turn).map_or(Counter::JacobiBodies, Counter::ColorSizes)
}

/// Lists every kernel that a pass can dispatch. Some appear twice.
pub fn kernels() -> Vec<Kernel> {
    let mut passes = vec![ConstraintPass::restitution()];
    for (has_extras, general_joints) in [(false, false), (true, false), (true, true)] {
        let extras = Extras { contacts: has_extras, joints: has_extras, general_joints };
        passes.extend([ConstraintPass::warm_start(extras), ConstraintPass::iterate(extras, SolverPass::Biased)]);
    }
    let mut kernels = Vec::new();
    for pass in passes {
        kernels.extend(pass.loose_contact_variants(Tuning::SOFTWARE));
        kernels.push(pass.grouped_contacts);
        for kernel in pass.joints_and_gears.into_iter().flatten() {
            kernels.extend(kernel.variants(switch::JACOBI));
        }
    }
    kernels
}

/// A world can grow past the size of a small island at any time, so this leaves out no kernel for that reason.
pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let extras = Extras::of(counts);
    let mut passes = vec![ConstraintPass::warm_start(extras), ConstraintPass::iterate(extras, SolverPass::Biased)];
    if counts.has_restitution {
        passes.push(ConstraintPass::restitution());
    }
    let mut kernels = Vec::new();
    for pass in passes {
        kernels.extend(pass.loose_contact_variants(needs.tuning));
        if needs.plan.has_groups {
            kernels.push(pass.grouped_contacts);
        }
        for turn in 0..TURN_COUNT {
            kernels.extend(pass.joint_kernels(counts, turn).map(|(kernel, _)| kernel));
        }
    }
    kernels
}
