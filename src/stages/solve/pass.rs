//! One pass of the solver: an iteration over every constraint.
//!
//! The constraints without a colour, called the Jacobi set, go first, by Jacobi iteration with mass splitting. The
//! colours follow one by one, by Gauss-Seidel, so that the more exact method has the last word. A colour's joints go
//! just before its contacts.
//!
//! Each kernel of a pass is joined to a *schedule*: a second file, which says how its changes reach the bodies.

use crate::gpu::{Kernel, Launch, Recorder, Size, Tuning};
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{COLOR_COUNT, Counter, GEAR_BUCKETS, LAST_TURN, SolverPass, UNCOLORED, switch};
use crate::stages::{Needs, SizeEstimate};

const WARM_START: Kernel = Kernel::new("solve/warm_start").switched(switch::WARM_START, true);
const ITERATE: Kernel = Kernel::new("solve/iterate");
const RESTITUTION: Kernel = Kernel::new("solve/restitution");
const MERGE: Kernel = Kernel::new("solve/merge");
const JOINTS_WARM_START: Kernel = Kernel::new("joints/warm_start");
const JOINTS_ITERATE: Kernel = Kernel::new("joints/iterate");
const JOINTS_GEARS: Kernel = Kernel::new("joints/gears");
const JOINTS_JACOBI: Kernel = Kernel::new("joints/jacobi");

const JACOBI: &str = "solve/jacobi";
const GAUSS_SEIDEL: &str = "solve/gauss_seidel";

/// What a new shape is expected to add to the rows of each colour, and to the bodies of the Jacobi set.
const ROWS_PER_SHAPE: f32 = 0.25;
const JACOBI_BODIES_PER_SHAPE: f32 = 0.25;

/// Which optional parts of the constraints are compiled in.
#[derive(Clone, Copy)]
pub struct Extras {
    contacts: bool,
    joints: bool,
}

impl Extras {
    pub fn of(counts: &FeatureCounts) -> Self {
        Self { contacts: counts.has_extras, joints: counts.has_joint_extras }
    }
}

/// The kernels that a pass runs for each kind of constraint, before they are joined to a schedule.
#[derive(Clone, Copy)]
pub struct ConstraintPass {
    contacts: Kernel,
    /// The kernel for joints between two bodies, and the kernel for gears. Restitution has neither.
    joints_and_gears: Option<[Kernel; 2]>,
    /// The `launch.mode` of every dispatch.
    mode: u32,
}

impl ConstraintPass {
    pub fn warm_start(extras: Extras) -> Self {
        let joints = JOINTS_WARM_START.switched(switch::JOINT_EXTRAS, extras.joints);
        Self {
            contacts: WARM_START.switched(switch::CONTACT_EXTRAS, extras.contacts),
            joints_and_gears: Some([joints, JOINTS_GEARS.switched(switch::WARM_START, true)]),
            mode: 0,
        }
    }

    /// Returns the biased solve or the relaxing one. Both have the same kernels.
    pub fn iterate(extras: Extras, which: SolverPass) -> Self {
        Self {
            contacts: ITERATE.switched(switch::CONTACT_EXTRAS, extras.contacts),
            joints_and_gears: Some([JOINTS_ITERATE.switched(switch::JOINT_EXTRAS, extras.joints), JOINTS_GEARS]),
            mode: which.code(),
        }
    }

    pub fn restitution() -> Self {
        Self { contacts: RESTITUTION, joints_and_gears: None, mode: 0 }
    }

    pub fn record(self, recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate) {
        self.record_joints(recorder, counts, estimate, UNCOLORED);
        self.record_contacts(recorder, estimate, UNCOLORED, UNCOLORED);
        if estimate.expects_pairs || self.joint_kernels(counts, UNCOLORED).next().is_some() {
            recorder.run(MERGE, estimate.list(recorder, Counter::JacobiBodies, Table::Bodies, JACOBI_BODIES_PER_SHAPE));
        }

        let mut first = 0;
        while first < COLOR_COUNT {
            let last = self.last_color_of_dispatch(recorder, counts, estimate, first);
            self.record_joints(recorder, counts, estimate, first);
            self.record_contacts(recorder, estimate, first, last);
            first = last + 1;
        }
    }

    /// Returns the last of the colours whose contacts share a dispatch with those of `first`. Colours share one while
    /// each is expected to fit one workgroup, and no joints have to go between them.
    fn last_color_of_dispatch(
        self,
        recorder: &Recorder<'_>,
        counts: &FeatureCounts,
        estimate: &SizeEstimate,
        first: u32,
    ) -> u32 {
        let is_small = |color| estimate.fits_one_group(recorder, Counter::ColorSizes(color), ROWS_PER_SHAPE);
        let has_joints = |color| self.joint_kernels(counts, color).next().is_some();
        let mut last = first;
        while last + 1 < COLOR_COUNT && is_small(last) && is_small(last + 1) && !has_joints(last + 1) {
            last += 1;
        }
        last
    }

    /// Lists a colour's joint buckets that are not empty, each with its kernel.
    fn joint_kernels(self, counts: &FeatureCounts, color: u32) -> impl Iterator<Item = (Kernel, u32)> {
        let kernels = self.joints_and_gears.into_iter().flatten().map(move |kernel| kernel.joined(schedule(color)));
        kernels.zip(joint_buckets(color)).filter(|&(_, bucket)| is_in_use(counts, bucket))
    }

    fn record_joints(self, recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate, color: u32) {
        for (kernel, bucket) in self.joint_kernels(counts, color) {
            let size = estimate.joint_list(recorder, Counter::JointSizes(bucket));
            recorder.run_with(kernel, size, Launch { index: bucket, mode: self.mode }, &[]);
        }
    }

    /// Records one dispatch for the contacts of the colours from `first` to `last`. If there are several, a single
    /// workgroup takes them in turn, with a barrier after each.
    fn record_contacts(self, recorder: &mut Recorder<'_>, estimate: &SizeEstimate, first: u32, last: u32) {
        if !estimate.expects_pairs {
            return;
        }
        let has_several_colors = first < last;
        let size = if has_several_colors {
            Size::Groups(1)
        } else {
            estimate.list(recorder, Counter::ColorSizes(first), Table::Manifolds, ROWS_PER_SHAPE)
        };
        // A GPU's compiler might round two variants differently, so on a GPU no estimate may choose between them, and
        // every colour gets the variant with the barrier. A software driver rounds both alike, and is a fifth faster
        // without the barrier.
        let in_turn = if recorder.gpu.tuning.is_software { has_several_colors } else { first != UNCOLORED };
        let kernel = self.contacts.joined(schedule(first)).switched(switch::IN_TURN, in_turn);
        recorder.run_with(kernel, size, Launch { index: first + LAST_TURN * last, mode: self.mode }, &[]);
    }

    /// Lists the variants that `record_contacts` can choose on a device.
    fn contact_variants(self, tuning: Tuning) -> Vec<Kernel> {
        let gauss_seidel = self.contacts.joined(GAUSS_SEIDEL);
        let mut kernels = vec![self.contacts.joined(JACOBI), gauss_seidel.switched(switch::IN_TURN, true)];
        if tuning.is_software {
            kernels.push(gauss_seidel);
        }
        kernels
    }
}

fn schedule(color: u32) -> &'static str {
    if color == UNCOLORED { JACOBI } else { GAUSS_SEIDEL }
}

/// Returns the bucket of a colour's joints between two bodies, and the bucket of its gears.
fn joint_buckets(color: u32) -> [u32; 2] {
    [color, GEAR_BUCKETS + color]
}

/// The host colours the joints, so it knows which buckets are empty.
fn is_in_use(counts: &FeatureCounts, bucket: u32) -> bool {
    counts.joint_buckets[bucket as usize] > 0
}

/// Gives each joint of the Jacobi set its share of its bodies' masses, before the first pass.
pub fn record_mass_splitting(recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate) {
    for bucket in joint_buckets(UNCOLORED) {
        if is_in_use(counts, bucket) {
            recorder.run_at(JOINTS_JACOBI, estimate.joint_list(recorder, Counter::JointSizes(bucket)), bucket);
        }
    }
}

/// Lists every kernel that a pass can dispatch. Some appear twice.
pub fn kernels() -> Vec<Kernel> {
    let mut passes = vec![ConstraintPass::restitution()];
    for has_extras in [false, true] {
        let extras = Extras { contacts: has_extras, joints: has_extras };
        passes.extend([ConstraintPass::warm_start(extras), ConstraintPass::iterate(extras, SolverPass::Biased)]);
    }
    let mut kernels = vec![MERGE, JOINTS_JACOBI];
    for pass in passes {
        kernels.extend(pass.contact_variants(Tuning::SOFTWARE));
        for kernel in pass.joints_and_gears.into_iter().flatten() {
            kernels.extend([kernel.joined(JACOBI), kernel.joined(GAUSS_SEIDEL)]);
        }
    }
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let extras = Extras::of(counts);
    let mut passes = vec![ConstraintPass::warm_start(extras), ConstraintPass::iterate(extras, SolverPass::Biased)];
    if counts.has_restitution {
        passes.push(ConstraintPass::restitution());
    }
    let mut kernels = vec![MERGE];
    if joint_buckets(UNCOLORED).into_iter().any(|bucket| is_in_use(counts, bucket)) {
        kernels.push(JOINTS_JACOBI);
    }
    for pass in passes {
        kernels.extend(pass.contact_variants(needs.tuning));
        for color in 0..=UNCOLORED {
            kernels.extend(pass.joint_kernels(counts, color).map(|(kernel, _)| kernel));
        }
    }
    kernels
}
