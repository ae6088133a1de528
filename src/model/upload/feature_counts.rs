//! What a tick has to have room for, and which kernels it needs.

use crate::model::{BatchFeatures, Model};
use crate::schema::{self, ProxyFlags, ShapeKind};

/// A summary of what a world holds as a tick starts.
///
/// A kernel with a feature compiled out may round differently. So in a batch, each `has_` flag that chooses between
/// variants of a kernel is true if its feature has been declared, and no world's bits depend on what another world
/// holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct FeatureCounts {
    pub body_slots: u32,
    /// The most body slots that one world of a batch has.
    pub slots_per_world: u32,
    pub shape_slots: u32,
    /// The number of records in the geometry pool.
    pub pool_records: u32,
    /// The bodies that are dynamic or kinematic.
    pub moving_bodies: u32,
    /// Those of them that are pieces of breakable bodies.
    pub pieces: u32,
    /// A bit for each kind of shape that the world has.
    pub kinds: u32,
    pub has_restitution: bool,
    /// Whether a shape has rolling resistance or a surface velocity.
    pub has_extras: bool,
    /// Whether the tick can raise begin or end events.
    pub has_touches: bool,
    pub has_hits: bool,
    /// Whether a body streams its contacts.
    pub has_streams: bool,
    /// Whether a body has been told to sleep in this tick.
    pub has_sleep_requests: bool,
    /// Whether a body's lifetime ends in this tick.
    pub has_expiries: bool,
    /// Whether a height field is edited in this tick.
    pub has_edited_heights: bool,
    /// The cell size of the tree's sort keys: a power of two near the radius of a typical shape.
    pub key_cell_size: f32,
    pub has_sensors: bool,
    pub has_statics: bool,
    pub has_kinematics: bool,
    pub has_bullets: bool,
    /// Whether any body can break.
    pub has_fractures: bool,
    /// Whether the tick has an explosion that acts by area.
    pub has_blasts: bool,
    pub has_masked_fields: bool,
    pub has_water: bool,
    pub has_projectiles: bool,
    pub has_tires: bool,
    pub has_anti_roll_bars: bool,
    /// Whether any character has a mass.
    pub has_walkers: bool,
    /// Whether a body asks for more iterations of the solver.
    pub has_requests: bool,
    /// Whether a dynamic body has a gyroscopic torque.
    pub has_tumblers: bool,
    pub has_particles: bool,
    /// The sets of particles that exist, whatever a batch has declared.
    pub particle_sets: u32,
    /// Whether any world may have a gravity of its own.
    pub has_gravities: bool,
    /// Whether a renderer takes its poses from the GPU. The pipeline sets this.
    pub is_drawn: bool,
    /// Whether the tick runs compute passes of the user's. The pipeline sets this.
    pub has_passes: bool,
    /// Whether compute passes of the user's follow the tick. The pipeline sets this.
    pub has_effects: bool,
    pub is_planar: bool,
    pub is_batch: bool,
    /// The features that are compiled in whatever the world holds: those that a batch has declared.
    pub declared: Option<BatchFeatures>,
    /// Whether start states have been saved for resets.
    pub has_starts: bool,
    /// Whether the user has declared any observations in the world's `Interface`.
    pub is_observed: bool,
    pub joint_slots: u32,
    /// How many joints each bucket has, asleep or not. A bucket holds the joints of one colour, and gears have buckets
    /// of their own.
    pub joint_buckets: [u32; schema::JOINT_BUCKETS as usize],
    /// Whether any joint is more than an unbreakable ball and socket with no limit, spring or drive.
    pub has_joint_extras: bool,
    pub has_general_joints: bool,
    /// The general joints that exist, whatever a batch has declared.
    pub general_joints: u32,
    /// How many joints are read back.
    pub reported_joints: u32,
}

impl FeatureCounts {
    fn declares(&self, feature: BatchFeatures) -> bool {
        self.declared.is_some_and(|declared| declared.contains(feature))
    }

    /// Whether the solver sums each contact's friction over the tick.
    pub fn sums_friction(&self) -> bool {
        self.has_streams || self.has_fractures
    }

    pub fn has_joints(&self) -> bool {
        self.joint_buckets.iter().any(|&joints| joints > 0)
    }

    /// The index of the first joint of each bucket, packed four to a vector as `schema::Tick` has them.
    pub fn joint_starts<const N: usize>(&self) -> [[u32; 4]; N] {
        let start_of = |bucket| self.joint_buckets.iter().take(bucket).sum();
        std::array::from_fn(|vector| std::array::from_fn(|component| start_of(4 * vector + component)))
    }

    /// Whether the world has a shape of any kind that passes a test.
    pub fn has_any(&self, test: fn(ShapeKind) -> bool) -> bool {
        ShapeKind::ALL.iter().any(|&kind| test(kind) && self.kinds >> kind.code() & 1 == 1)
    }

    pub fn has_concave(&self) -> bool {
        self.has_any(|kind| kind == ShapeKind::Concave)
    }

    /// Whether kernels are compiled with concave shapes in.
    pub fn may_have_concave(&self) -> bool {
        self.declares(BatchFeatures::CONCAVE_SHAPES) || self.has_concave()
    }

    /// Whether kernels are compiled with cylinders and cones in.
    pub fn has_curves(&self) -> bool {
        self.declares(BatchFeatures::CURVED_SHAPES) || self.has_any(|kind| kind == ShapeKind::Revolved)
    }
}

impl Model {
    pub fn feature_counts(&self) -> FeatureCounts {
        let bodies = self.bodies.counts();
        let shapes = self.shapes.counts();
        let joints = self.joints.counts();
        let is_batch = self.config.worlds > 1;
        let declares = |feature| is_batch && self.config.batch_features.contains(feature);

        let mut kinds = 0;
        for (kind, &count) in shapes.by_kind.iter().enumerate() {
            if count > 0 {
                kinds |= 1 << kind;
            }
        }
        let has_edited_heights = shapes.by_kind[ShapeKind::Concave as usize] > 0
            && self.shapes.pending().any(|(_, flags)| flags.contains(ProxyFlags::RESHAPED));
        let mean_log_size = shapes.log_size_sum as f32 / self.shapes.len().max(1) as f32;
        let has_general_joints = declares(BatchFeatures::GENERAL_JOINTS) || joints.general > 0;

        let has_projectiles = !self.actors.projectiles().is_empty();
        let has_walkers = !self.actors.walkers().is_empty();
        FeatureCounts {
            body_slots: self.bodies.slot_count(),
            slots_per_world: self.bodies.slot_count().div_ceil(self.config.worlds),
            shape_slots: self.shapes.slot_count(),
            pool_records: self.geometries.record_count(),
            moving_bodies: bodies.moving,
            pieces: self.breakables.piece_count(),
            kinds,
            has_restitution: shapes.with_restitution > 0,
            has_extras: declares(BatchFeatures::SURFACES) || shapes.with_extras > 0 || has_walkers,
            // One more tick has to raise the ends of the contacts of the last shape that had events.
            has_touches: self.has_touch_events() || self.had_touch_events,
            has_hits: shapes.with_hit_events > 0 || has_projectiles,
            has_streams: bodies.streaming > 0,
            has_sleep_requests: self.edit_queue.has_sleep_requests(),
            has_expiries: self.edit_queue.has_expiries(),
            has_edited_heights,
            key_cell_size: mean_log_size.round().exp2(),
            has_sensors: is_batch || shapes.sensors > 0,
            has_statics: self.bodies.len() as u32 > bodies.moving,
            has_kinematics: bodies.kinematic > 0,
            has_bullets: bodies.bullets > 0,
            has_fractures: !self.breakables.is_empty(),
            has_blasts: self.fields.has_blasts(),
            has_masked_fields: self.fields.has_masks(),
            has_water: !self.fields.waters().is_empty(),
            has_projectiles,
            has_tires: shapes.tires > 0,
            has_anti_roll_bars: self.anti_roll_bars().next().is_some(),
            has_walkers,
            has_requests: bodies.requesting > 0,
            has_tumblers: is_batch || bodies.tumbling > 0,
            has_particles: declares(BatchFeatures::PARTICLES) || self.particles.len() > 0,
            particle_sets: self.particles.len() as u32,
            has_gravities: declares(BatchFeatures::GRAVITIES) || !self.batch.gravities().is_empty(),
            is_drawn: false,
            has_passes: false,
            has_effects: false,
            is_planar: self.config.planar,
            is_batch,
            declared: is_batch.then_some(self.config.batch_features),
            has_starts: self.batch.has_starts(),
            is_observed: self.batch.interface().observation_len() > 0,
            joint_slots: self.joints.slot_count(),
            joint_buckets: joints.by_bucket,
            has_joint_extras: declares(BatchFeatures::JOINT_EXTRAS) || joints.with_extras > 0 || has_general_joints,
            has_general_joints,
            general_joints: joints.general,
            reported_joints: if self.config.mirror { joints.mirrored } else { 0 },
        }
    }

    /// Whether anything in the world needs to know when two shapes begin and cease to touch.
    pub(super) fn has_touch_events(&self) -> bool {
        self.shapes.counts().with_touch_events > 0 || self.bodies.counts().streaming > 0
    }
}
