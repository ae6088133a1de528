//! The stages of a tick. Each owns its kernels and its scratch columns, and none imports another.

pub mod bounds;
pub mod color;
pub mod concave;
pub mod continuous;
pub mod control;
pub mod edits;
pub mod events;
pub mod exchange;
mod features;
pub mod fields;
pub mod finish;
pub mod islands;
#[cfg(feature = "cli")]
pub mod listing;
pub mod narrow;
pub mod overflow;
pub mod pairs;
pub mod particles;
pub mod rays;
pub mod solve;
pub mod transforms;
pub mod tree;
pub mod wake;

use crate::gpu::{Buffer, Kernel, Recorder, Size, Tuning};
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{self, Counter, Counters, Tick};

pub use features::{Follower, followers};

/// Every kernel that a tick can dispatch.
pub fn kernels() -> Vec<Kernel> {
    let plain = [control::KERNELS, edits::KERNELS, bounds::KERNELS, tree::KERNELS, pairs::KERNELS, color::KERNELS];
    let gameplay = [islands::KERNELS, fields::KERNELS, events::KERNELS, exchange::KERNELS, transforms::KERNELS];
    let switched = [
        narrow::kernels,
        concave::kernels,
        solve::kernels,
        continuous::kernels,
        wake::kernels,
        rays::kernels,
        particles::kernels,
    ];
    [
        &plain.concat(),
        &gameplay.concat(),
        &switched.map(|kernels| kernels()).concat(),
        finish::KERNELS,
        overflow::KERNELS,
        &[LAUNCH],
        &crate::parallel::KERNELS,
    ]
    .concat()
}

/// What decides which kernels the ticks of a world can dispatch.
pub struct Needs {
    pub feature_counts: FeatureCounts,
    pub tuning: Tuning,
    pub has_sleepers: bool,
    pub is_hashed: bool,
    pub ranks_hits: bool,
    pub keeps_ticks: bool,
    /// Fields, or bodies with a lifetime.
    pub has_fields: bool,
    pub casts_rays: bool,
    pub has_actions: bool,
    pub observes_rays: bool,
    /// Each one's kind, and whether its particles search for neighbours.
    pub particle_sets: Vec<(crate::particles::Kind, bool)>,
}

/// The kernels that a world's ticks can dispatch while it uses the features that it does now, and fits its device.
pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels =
        [bounds::KERNELS, tree::KERNELS, pairs::KERNELS, color::KERNELS, &[LAUNCH], &crate::parallel::KERNELS].concat();
    let by_stage = [
        control::needed,
        edits::needed,
        exchange::needed,
        fields::needed,
        wake::needed,
        rays::needed,
        narrow::needed,
        concave::needed,
        transforms::needed,
        particles::needed,
        solve::needed,
        continuous::needed,
        islands::needed,
        events::needed,
        finish::needed,
    ];
    for kernel in by_stage.into_iter().flat_map(|needed| needed(needs)) {
        if !kernels.contains(&kernel) {
            kernels.push(kernel);
        }
    }
    kernels
}

/// All that is needed to record a tick, kept until it has finished in case it has to be recorded again.
pub struct TickInputs {
    pub params: Tick,
    pub feature_counts: FeatureCounts,
    pub substeps: u32,
    pub uploads: edits::Uploaded,
    pub written_geometry: Vec<std::ops::Range<u32>>,
    /// Whether its state is kept for rollback.
    pub is_saved: bool,
    pub sort: Option<crate::parallel::Sort>,
    pub fields: Option<Buffer>,
    pub has_changed_fields: bool,
    pub ray_batches: Vec<crate::query::RayBatch>,
    pub particles: Vec<particles::SetInputs>,
    pub exchange: Option<exchange::Exchange>,
    /// By world, if any may have its own.
    pub gravities: Option<Buffer>,
    pub upload_bytes: u64,
    /// The phase that starts by taking back the room of pairs that have ended, because the device has no more to give.
    pub reclaims_in: Option<schema::Phase>,
    /// What did not fit, if the rest of the tick is skipped from there on.
    pub skipped_at: Option<overflow::SkipPoint>,
}

impl TickInputs {
    /// The buffers that go back with its report, and how many bytes of each.
    pub fn attachments(&self) -> Vec<(&Buffer, u64)> {
        let rays = self.ray_batches.iter().map(|batch| (&batch.results, batch.readback_bytes()));
        let particles = self.particles.iter().flat_map(particles::SetInputs::attachments);
        rays.chain(particles).chain(self.exchange.iter().flat_map(exchange::Exchange::attachments)).collect()
    }

    /// Whether it is skipped with bodies that were told to sleep in it, which the next tick then has to see to.
    pub fn defers_sleep_orders(&self) -> bool {
        self.skipped_at.is_some() && self.feature_counts.has_drowsy
    }

    /// Whether any body can be asleep as the tick starts.
    pub fn has_sleepers(&self) -> bool {
        self.params.may_sleep == 1 || self.params.wake_all == 1
    }
}

/// Guesses at the lengths of the GPU's lists, for sizing direct dispatches. A wrong guess costs time alone.
#[derive(Clone, Copy)]
pub struct SizeEstimate {
    /// Of the last finished tick.
    pub counters: Counters,
    /// Shapes uploaded and bodies edited since that one.
    pub new_shapes: u32,
    pub edited_bodies: u32,
    pub edited_joints: u32,
}

impl SizeEstimate {
    /// For a list of one table's items, to which each new shape may add about `per_shape`.
    fn size(
        &self,
        recorder: &Recorder<'_>,
        counter: Counter,
        table: impl Into<crate::gpu::TableId>,
        per_shape: f32,
    ) -> Size {
        let capacity = recorder.columns.capacity(table);
        // New shapes make the guess wild and a stall likely, and a software driver pays for every idle invocation.
        let per_shape = if recorder.gpu.tuning.is_software { per_shape / 16.0 } else { per_shape };
        Size::Items(self.guess(counter, per_shape).clamp(capacity / longest_stride(recorder), capacity))
    }

    /// Whether one workgroup will do for a list of manifolds. That can then go on by itself to work that has to follow,
    /// which saves a small world most of its dispatches. Should the guess be wrong, it takes four of the longest strides.
    fn is_short(&self, recorder: &Recorder<'_>, counter: Counter, per_shape: f32) -> bool {
        let capacity = recorder.columns.capacity(Table::Manifolds);
        self.guess(counter, per_shape) <= schema::GROUP_SIZE
            && capacity <= 4 * schema::GROUP_SIZE * longest_stride(recorder)
    }

    fn guess(&self, counter: Counter, per_shape: f32) -> u32 {
        let last = self.counters[counter];
        (last + last / 32).saturating_add((self.new_shapes as f32 * per_shape) as u32)
    }

    fn bodies(&self, recorder: &Recorder<'_>) -> Size {
        Self { new_shapes: self.edited_bodies, ..*self }.size(recorder, Counter::KeptBodies, Table::Bodies, 1.0)
    }

    fn joints(&self, recorder: &Recorder<'_>) -> Size {
        Self { new_shapes: self.edited_joints, ..*self }.size(recorder, Counter::KeptJoints, Table::Joints, 1.0)
    }

    fn rows(&self, recorder: &Recorder<'_>) -> Size {
        self.size(recorder, Counter::Constraints, Table::Manifolds, 1.0)
    }

    fn pairs(&self, recorder: &Recorder<'_>) -> Size {
        self.size(recorder, Counter::KeptPairs, Table::Pairs, 2.0)
    }
}

/// However wrong a guess, an invocation takes no more items than this. Spare invocations are nearly free on a GPU,
/// and cost a software driver half as much as busy ones.
fn longest_stride(recorder: &Recorder<'_>) -> u32 {
    if recorder.gpu.tuning.is_software { 1024 } else { 8 }
}

const LAUNCH: Kernel = Kernel::new("control/launch");

/// Sizes the [`Size::Counted`] dispatches that follow from the counters as they now stand.
fn count_launches(recorder: &mut Recorder<'_>) {
    recorder.run(LAUNCH, Size::Groups(1));
}
