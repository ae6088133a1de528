//! What has changed since the last tick was recorded, and its packing for upload.

use std::collections::BTreeMap;

use super::assembly_moves::AssemblyMoves;
use super::{MirrorStatus, Model, Shape};
use crate::base::id::BodyId;
use crate::schema::{self, Dynamics, Edit, EditKind, GeometryWrite, ProxyFlags, ShapeKind, ShapeWrite};
use crate::shape::CookedShape;

/// One invocation applies all of a body's edits in a batch, so this bounds its loop.
const LONGEST_RUN: usize = 512;
/// In edits, where the device allows.
const LARGEST_BATCH: usize = 1 << 18;

#[derive(Default, Clone)]
pub struct Changes {
    pub edits: Vec<Edit>,
    /// By joint, how many edits there were when it last took its anchors back. Its anchors among those are void, and
    /// are all dropped in one pass when the tick is due.
    pub withdrawn_anchors: BTreeMap<u32, usize>,
    pub dynamics: Vec<Dynamics>,
    pub stale_bodies: Vec<u32>,
    /// By slot, the flags that its proxy is to get.
    pub shapes: BTreeMap<u32, ProxyFlags>,
    /// How many times a moving body's shapes were teleported.
    pub teleported_shapes: u32,
    /// By body, the flags that its proxies are to get because its list of ignored bodies has changed.
    pub ignore_lists: BTreeMap<u32, ProxyFlags>,
    pub has_drowsy: bool,
    pub has_doomed: bool,
    /// By kinematic body, the body that its target is a point of, and that point.
    pub riders: BTreeMap<BodyId, (BodyId, glam::Vec3)>,
    pub assembly_moves: AssemblyMoves,
}

impl Changes {
    /// The edits without the anchors that have been taken back.
    pub fn standing_edits(&self) -> Vec<Edit> {
        let mut standing = Vec::with_capacity(self.edits.len());
        for (place, edit) in self.edits.iter().enumerate() {
            let joint = edit.argument() / 2;
            let is_void = edit.kind() == EditKind::Anchor
                && self.withdrawn_anchors.get(&joint).is_some_and(|&void_before| place < void_before);
            if !is_void {
                standing.push(*edit);
            }
        }
        standing
    }
}

/// Running totals over what the world holds.
#[derive(Default, Clone)]
pub struct Tally {
    moving_bodies: u32,
    kinematic_bodies: u32,
    bullets: u32,
    tumblers: u32,
    by_kind: [i32; ShapeKind::ALL.len()],
    sensors: i32,
    streaming_bodies: u32,
    bouncy: i32,
    /// Those with rolling resistance or a surface velocity.
    with_extras: i32,
    /// Sensors, and those with contact events.
    with_touches: i32,
    with_hits: i32,
    /// Whether the last tick could leave a begin without its end.
    pub had_touches: bool,
    /// Of the binary logarithms of the shapes' sizes.
    size_sum: i64,
}

impl Tally {
    pub fn count_shape(&mut self, cooked: &CookedShape, shape: &Shape, by: i32) {
        let material = &shape.material;
        self.by_kind[cooked.kind as usize] += by;
        self.sensors += by * i32::from(shape.is_sensor);
        let own = cooked.concave.as_ref().map_or(glam::Vec3::ZERO, |level| level.greatest_material());
        self.bouncy += by * i32::from(material.restitution.max(own.y) > 0.0);
        self.with_extras +=
            by * i32::from(material.rolling_resistance.max(own.z) > 0.0 || shape.surface_velocity != glam::Vec3::ZERO);
        self.with_touches += by * i32::from(shape.is_sensor || shape.has_contact_events);
        self.with_hits += by * i32::from(shape.hit_speed.is_some());
        // A level's size says nothing of the bodies on it, and may change.
        self.size_sum +=
            i64::from(by) * cooked.concave.as_ref().map_or(cooked.outer_radius().log2().floor() as i64, |_| 0);
    }

    pub fn count_body(&mut self, body: &super::BodyRecord, by: i32) {
        let add = |total: &mut u32, counts: bool| *total = total.wrapping_add_signed(by * i32::from(counts));
        add(&mut self.moving_bodies, body.body_type != super::BodyType::Static);
        add(&mut self.kinematic_bodies, body.body_type == super::BodyType::Kinematic);
        add(&mut self.bullets, body.traits.is_bullet);
        add(&mut self.tumblers, body.tumbles && body.body_type == super::BodyType::Dynamic);
        add(&mut self.streaming_bodies, body.streams_contacts);
    }

    fn has_touches(&self) -> bool {
        self.with_touches > 0 || self.streaming_bodies > 0
    }
}

/// What a tick has to have room for, and which kernels it needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct FeatureCounts {
    pub body_slots: u32,
    pub shape_slots: u32,
    pub hull_records: u32,
    pub moving_bodies: u32,
    /// A bit for each kind of shape that there is.
    pub kinds: u32,
    pub has_restitution: bool,
    pub has_extras: bool,
    pub has_touches: bool,
    pub has_hits: bool,
    pub has_streams: bool,
    /// Whether a body is to sleep, or its lifetime to end, in this tick.
    pub has_drowsy: bool,
    pub has_doomed: bool,
    /// Whether a height field is edited in this tick.
    pub has_edited_heights: bool,
    /// A power of two near the typical shape's radius.
    pub grain: f32,
    pub has_sensors: bool,
    pub has_kinematics: bool,
    pub has_bullets: bool,
    pub has_tumblers: bool,
    pub has_particles: bool,
    /// Whether any world may have a gravity of its own.
    pub has_gravities: bool,
    /// These two are for the pipeline to say.
    pub is_drawn: bool,
    pub has_passes: bool,
    /// Kernels with a feature compiled out may round differently. So in a batch all are compiled in, and no
    /// world's bits depend on what another holds.
    pub is_batch: bool,
    pub has_starts: bool,
    pub is_observed: bool,
    pub joint_slots: u32,
    /// How many joints each lane has, asleep or not.
    pub joint_buckets: [u32; schema::JOINT_BUCKETS as usize],
    pub has_joint_extras: bool,
    pub reported_joints: u32,
}

impl FeatureCounts {
    pub fn has_joints(&self) -> bool {
        self.joint_buckets.iter().any(|&joints| joints > 0)
    }

    /// As in `schema::Tick`.
    pub fn joint_starts<const N: usize>(&self) -> [[u32; 4]; N] {
        std::array::from_fn(|row| std::array::from_fn(|lane| self.joint_buckets.iter().take(4 * row + lane).sum()))
    }

    /// Whether the world has a shape of any kind that passes a test.
    pub fn has_any(&self, test: fn(ShapeKind) -> bool) -> bool {
        ShapeKind::ALL.iter().any(|&kind| test(kind) && self.kinds >> kind.code() & 1 == 1)
    }

    pub fn has_concave(&self) -> bool {
        self.has_any(|kind| kind == ShapeKind::Concave)
    }

    pub fn may_have_concave(&self) -> bool {
        self.is_batch || self.has_concave()
    }

    pub fn has_curves(&self) -> bool {
        self.is_batch || self.has_any(|kind| kind == ShapeKind::Revolved)
    }
}

/// Edits sorted by body, each body's in the order given.
#[derive(Default)]
pub struct EditBatch {
    /// The assemblies that are moved just before these edits.
    pub assembly_parts: Vec<schema::AssemblyPart>,
    pub edits: Vec<Edit>,
    pub dynamics: Vec<Dynamics>,
}

/// All that goes up with one tick.
pub struct Uploads {
    pub hulls: Vec<GeometryWrite>,
    pub shapes: Vec<ShapeWrite>,
    pub joints: Vec<schema::JointWrite>,
    pub targets: Vec<schema::TargetWrite>,
    pub riders: Vec<schema::Attachment>,
    pub batches: Vec<EditBatch>,
    /// The slots that gain or lose a body.
    pub reset_slots: Vec<u32>,
    /// How many bodies have edits, and how many of those are reported.
    pub edited_bodies: u32,
    pub reported_bodies: u32,
    /// How many shapes may be far from where they were.
    pub placed_shapes: u32,
}

impl Model {
    /// For a change to what the tally counts.
    pub fn recount_body(&mut self, slot: u32, change: impl FnOnce(&mut super::BodyRecord)) {
        self.tally.count_body(&self.bodies[slot], -1);
        change(&mut self.bodies[slot]);
        self.tally.count_body(&self.bodies[slot], 1);
    }

    pub fn note_teleport(&mut self, body: u32) {
        self.note_moved(body);
        if self.bodies[body].body_type == super::BodyType::Static {
            // The GPU looks at a static body's shapes only when they are uploaded.
            self.resend_shapes_of(body, ProxyFlags::empty());
        } else {
            let shapes = self.bodies[body].shapes.len() as u32;
            self.changes.teleported_shapes = self.changes.teleported_shapes.saturating_add(shapes);
        }
    }

    /// Whether the GPU's slot holds this shape, and not nothing or an earlier one.
    pub fn has_been_sent(&self, shape: u32) -> bool {
        let is_enabled = self.bodies[self.shapes[shape].body].is_enabled;
        is_enabled && self.changes.shapes.get(&shape).is_none_or(|flags| !flags.contains(ProxyFlags::FRESH))
    }

    /// The slots that the next tick fills or empties.
    pub fn reset_slots(&self) -> impl Iterator<Item = u32> {
        let resets = self.changes.edits.iter().filter(|edit| edit.kind() == EditKind::Reset);
        resets.map(|edit| edit.body)
    }

    pub fn feature_counts(&self) -> FeatureCounts {
        let (tally, is_batch, is_observed) =
            (&self.tally, self.config.worlds > 1, self.batch.interface.observation_len() > 0);
        FeatureCounts {
            is_batch,
            is_observed,
            has_starts: self.batch.has_starts,
            body_slots: self.bodies.slot_count(),
            shape_slots: self.shapes.slot_count(),
            hull_records: self.geometries.record_count(),
            moving_bodies: tally.moving_bodies,
            kinds: (0..).zip(tally.by_kind).map(|(kind, count)| u32::from(count > 0) << kind).sum(),
            has_restitution: tally.bouncy > 0,
            has_extras: is_batch || tally.with_extras > 0,
            has_touches: tally.has_touches() || tally.had_touches,
            has_hits: tally.with_hits > 0,
            has_streams: tally.streaming_bodies > 0,
            has_sensors: is_batch || tally.sensors > 0,
            has_kinematics: tally.kinematic_bodies > 0,
            has_bullets: tally.bullets > 0,
            has_tumblers: is_batch || tally.tumblers > 0,
            has_particles: is_batch || self.particles.len() > 0,
            has_gravities: is_batch || !self.batch.gravities.is_empty(),
            is_drawn: false,
            has_passes: false,
            joint_slots: self.joints.arena.slot_count(),
            joint_buckets: self.joints.lanes,
            has_joint_extras: is_batch || self.joints.with_extras > 0,
            reported_joints: self.joints.mirrored * u32::from(self.config.mirror),
            has_drowsy: self.changes.has_drowsy,
            has_doomed: self.changes.has_doomed,
            has_edited_heights: tally.by_kind[ShapeKind::Concave as usize] > 0
                && self.changes.shapes.values().any(|flags| flags.contains(ProxyFlags::RESHAPED)),
            grain: (tally.size_sum as f32 / self.shapes.len().max(1) as f32).round().exp2(),
        }
    }

    /// Queues the changes that were left until the tick was due.
    pub fn prepare_tick(&mut self) {
        self.end_lives();
        self.bury_broken_joints();
        self.place_ignore_lists();
        for slot in std::mem::take(&mut self.changes.stale_bodies) {
            self.send_dynamics(slot);
        }
        if !self.changes.withdrawn_anchors.is_empty() {
            self.changes.edits = self.changes.standing_edits();
            self.changes.withdrawn_anchors.clear();
        }
        self.changes.edits.sort_by_key(|edit| edit.body);
    }

    /// The changes stay pending until `close_tick`, so that a tick that cannot be recorded loses none.
    pub fn uploads(&self, binding_limit: u64) -> Uploads {
        let largest =
            (binding_limit as usize / size_of::<Dynamics>()).saturating_sub(LONGEST_RUN).clamp(1, LARGEST_BATCH);
        let runs = || self.changes.edits.chunk_by(|a, b| a.body == b.body);
        let is_reported = |slot| self.bodies.get(slot).is_none() || self.mirror_status_of(slot) != MirrorStatus::Hidden;
        let write = |(&slot, &flags)| ShapeWrite { shape: self.gpu_shape(slot), slot, flags, ..ShapeWrite::default() };
        let placed = self.changes.shapes.keys().filter(|&&slot| self.shapes.get(slot).is_some()).count() as u32;
        let (joints, targets) = self.joint_writes();
        Uploads {
            joints,
            targets,
            riders: self.riders(),
            hulls: self.geometries.unsent_records().into_iter().chain(self.ignore_list_writes()).collect(),
            shapes: self.changes.shapes.iter().map(write).collect(),
            batches: self.edit_batches(largest),
            reset_slots: self.reset_slots().collect(),
            edited_bodies: runs().count() as u32,
            reported_bodies: runs().filter(|run| is_reported(run[0].body)).count() as u32,
            placed_shapes: placed.saturating_add(self.changes.teleported_shapes),
        }
    }

    /// The edits before any move of an assembly, then those after each round of moves.
    fn edit_batches(&self, largest: usize) -> Vec<EditBatch> {
        let Changes { edits, dynamics, assembly_moves, .. } = &self.changes;
        if assembly_moves.is_empty() {
            return batches(edits.chunk_by(|a, b| a.body == b.body), dynamics, largest);
        }
        let mut all = Vec::new();
        for round in assembly_moves.rounds(edits, self.cells) {
            let mut of_round = batches(round.runs.into_iter(), dynamics, largest);
            if let Some(first) = of_round.first_mut() {
                first.assembly_parts = round.parts;
            }
            all.extend(of_round);
        }
        all
    }

    /// Aims a kinematic body, which has been given a target, at a point of another instead.
    pub fn ride(&mut self, body: BodyId, carrier: BodyId, point: glam::Vec3) {
        self.changes.riders.insert(body, (carrier, point));
        self.note(|| super::Command::Ride { body, carrier, point });
    }

    fn riders(&self) -> Vec<schema::Attachment> {
        let rider = |(&body, &(carrier, point))| {
            let (body, slot) = (self.bodies.slot_of(body).ok()?, self.bodies.slot_of(carrier).ok()?);
            let rider = schema::Attachment { point, body, carrier: slot, ..schema::Attachment::default() };
            (!self.changes.riders.contains_key(&carrier)).then_some(rider)
        };
        self.changes.riders.iter().filter_map(rider).collect()
    }

    /// Returns the tick's edits, if they are being recorded.
    pub fn close_tick(&mut self, params: &schema::Tick) -> Vec<super::Command> {
        self.previous_parameters = crate::model::config::PreviousParameters::of(params);
        self.joints.mark_sent();
        if !std::mem::take(&mut self.changes).shapes.is_empty() {
            self.shapes_version = crate::base::id::new_version();
        }
        self.geometries.mark_sent();
        self.fields.mark_sent();
        self.tally.had_touches = self.tally.has_touches();
        (self.batch.orders, self.journal_world) = Default::default();
        self.next_tick += 1;
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// Batches run one after another, so a long run can go on in the next.
fn batches<'a>(runs: impl Iterator<Item = &'a [Edit]>, dynamics: &[Dynamics], largest: usize) -> Vec<EditBatch> {
    let mut batches: Vec<EditBatch> = Vec::new();
    let mut first_open = 0;
    for run in runs {
        let mut index = first_open;
        for piece in run.chunks(LONGEST_RUN) {
            while batches.get(index).is_some_and(|batch| batch.edits.len() >= largest) {
                first_open += usize::from(index == first_open);
                index += 1;
            }
            if index == batches.len() {
                batches.push(EditBatch::default());
            }
            piece.iter().for_each(|&edit| batches[index].push(edit, dynamics));
            index += 1;
        }
    }
    batches
}

impl EditBatch {
    fn push(&mut self, mut edit: Edit, dynamics: &[Dynamics]) {
        if edit.kind() == EditKind::Dynamics {
            let record = &dynamics[edit.argument() as usize];
            if self.dynamics.last() != Some(record) {
                self.dynamics.push(*record);
            }
            edit.kind = Edit::pack(EditKind::Dynamics, self.dynamics.len() as u32 - 1);
        }
        self.edits.push(edit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::config::WorldConfig;
    use crate::model::{Body, Joint};
    use crate::testing;

    #[test]
    fn the_anchors_of_removed_joints_are_dropped_together_and_those_of_their_successors_stay() {
        let mut world = testing::world(WorldConfig::default());
        let bodies = world.add_bodies((0..10).map(|_| Body::dynamic())).unwrap();
        let joints = world.add_joints(bodies.iter().map(|&body| Joint::spherical(None, body, [0.0; 3]))).unwrap();
        let queued = world.model.changes.edits.clone();
        for joint in joints {
            world.remove_joint(joint).unwrap();
        }
        assert!(world.model.changes.edits == queued, "no removal goes through the queue");

        world.add_joint(Joint::spherical(None, bodies[3], [0.0; 3])).unwrap();
        let anchored = |edits: &[Edit]| -> Vec<u32> {
            edits.iter().filter(|edit| edit.kind() == EditKind::Anchor).map(|edit| edit.body).collect()
        };
        assert_eq!(anchored(&world.model.changes.standing_edits()), [3]);
        world.model.prepare_tick();
        assert_eq!(anchored(&world.model.changes.edits), [3]);
    }

    #[test]
    fn batches_are_bounded_and_keep_each_bodys_order() {
        let lengths = (0..4000).map(|body| if body % 100 == 0 { 1300 } else { 90 });
        let numbered =
            |(body, length)| (0..length).map(move |n| Edit { body, vector: [n as f32; 4], ..Edit::default() });
        let edits: Vec<_> = (0..).zip(lengths).flat_map(numbered).collect();
        let batches = batches(edits.chunk_by(|a, b| a.body == b.body), &[], LARGEST_BATCH);

        for batch in &batches {
            assert!(batch.edits.len() < LARGEST_BATCH + LONGEST_RUN && batch.edits.is_sorted_by_key(|edit| edit.body));
            assert!(batch.edits.chunk_by(|a, b| a.body == b.body).all(|run| run.len() <= LONGEST_RUN));
        }
        let mut applied: Vec<_> = batches.into_iter().flat_map(|batch| batch.edits).collect();
        applied.sort_by_key(|edit| edit.body);
        assert!(applied == edits);
    }
}
