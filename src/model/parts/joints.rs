//! The joints of a world, the graph that they form with the bodies, and their colours.
//!
//! Joints change only by edits, so the host colours them: two joints of one colour never share a dynamic body. The GPU
//! lists joints in buckets, one for each colour of ordinary joints and one for each colour of gears. A joint that
//! breaks keeps its slot for a while, as `lifecycle` explains.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Deref;

use glam::Vec3;

use super::CountChange;
use super::bodies::Bodies;
use super::joint_graph::{Edge, JointGraph};
use super::lifecycle::DeferredFrees;
use crate::base::arena::{Arena, StoredArena};
use crate::base::copy_on_write::Shared;
use crate::base::error::Result;
use crate::base::id::JointId;
use crate::model::{BodyType, Joint, JointKind};
use crate::schema::{self, GEAR_BUCKETS, JOINT_BUCKETS, JointReport, JointWriteFlags};

/// The slots of a joint's bodies a and b. Body a is `None` for the world.
pub type JointBodies = (Option<u32>, u32);

/// What the host has heard of a joint from the GPU.
#[derive(Clone, Copy)]
pub struct JointMirror {
    /// The tick from which reports count: that in which the joint was added, or in which its mirroring or the world's
    /// was last switched.
    pub reported_from: u64,
    /// The tick of `report`, or 0 before the first report.
    pub tick: u64,
    pub report: JointReport,
    pub is_broken: bool,
}

#[derive(Clone)]
pub struct JointRecord {
    pub joint: Joint,
    pub bodies: JointBodies,
    /// The slots of all the bodies that the joint acts on. A gear has up to four.
    pub members: Vec<u32>,
    /// The members that were dynamic when the joint took its colour, and so have that colour marked as used.
    colored_members: Vec<u32>,
    /// The joint's colour, plus `GEAR_BUCKETS` for a gear.
    pub bucket: u32,
    pub mirror: JointMirror,
}

impl JointRecord {
    fn new(joint: Joint, mirror: JointMirror) -> Self {
        Self { joint, bodies: (None, 0), members: Vec::new(), colored_members: Vec::new(), bucket: 0, mirror }
    }

    /// The joint's colour, or `None` if it is in the Jacobi set because no colour was free.
    pub fn color(&self) -> Option<u32> {
        let color = self.bucket % GEAR_BUCKETS;
        (color < schema::UNCOLORED).then_some(color)
    }
}

/// How many joints use each feature that needs kernels or buffers of its own.
#[derive(Clone, Default)]
pub struct JointCounts {
    /// The number of joints in each bucket, asleep or not.
    pub by_bucket: [u32; JOINT_BUCKETS as usize],
    /// The joints that need the kernels' joint extras, which are otherwise compiled out: see `Joint::is_plain`.
    pub with_extras: u32,
    pub general: u32,
    pub mirrored: u32,
}

impl JointCounts {
    fn count(&mut self, joint: &Joint, change: CountChange) {
        change.apply(&mut self.with_extras, !joint.is_plain());
        change.apply(&mut self.general, joint.kind == JointKind::General);
        change.apply(&mut self.mirrored, joint.is_mirrored);
    }
}

/// A set of (body slot, joint slot) pairs.
type Adjacency = Shared<BTreeSet<(u32, u32)>>;

fn joints_in(adjacency: &Adjacency, body: u32) -> impl Iterator<Item = u32> {
    adjacency.range((body, 0)..=(body, u32::MAX)).map(|&(_, joint)| joint)
}

#[derive(Clone)]
pub struct Joints {
    arena: Arena<JointId, JointRecord>,
    /// Every joint, under each of its members.
    joints_by_body: Adjacency,
    /// The gears alone, so that removing a joint need not search all the joints of its body.
    gears_by_body: Adjacency,
    /// A bit for each colour that a body's joints use, keyed by the body's slot.
    used_colors: Shared<HashMap<u32, u32>>,
    /// These two always match the records in the arena.
    graph: JointGraph,
    counts: JointCounts,
    deferred_frees: DeferredFrees<JointId>,
    /// The slots that the next tick uploads in full, each with the flags of its write.
    pending_writes: BTreeMap<u32, JointWriteFlags>,
    /// The slots whose targets the next tick uploads. Such an upload also wakes the joint's bodies.
    pending_targets: BTreeSet<u32>,
}

impl Deref for Joints {
    type Target = Arena<JointId, JointRecord>;

    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Joints {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self {
            arena: Arena::with_worlds(tag, worlds),
            joints_by_body: Shared::default(),
            gears_by_body: Shared::default(),
            used_colors: Shared::default(),
            graph: JointGraph::default(),
            counts: JointCounts::default(),
            deferred_frees: DeferredFrees::default(),
            pending_writes: BTreeMap::new(),
            pending_targets: BTreeSet::new(),
        }
    }

    pub fn counts(&self) -> &JointCounts {
        &self.counts
    }

    pub fn graph(&self) -> &JointGraph {
        &self.graph
    }

    /// The slots of the joints that act on a body, in order.
    pub fn of_body(&self, body: u32) -> impl Iterator<Item = u32> {
        joints_in(&self.joints_by_body, body)
    }

    pub fn first_of(&self, body: u32) -> Option<u32> {
        self.of_body(body).next()
    }

    /// The slots of the gears that couple a joint.
    pub fn gears_of(&self, slot: u32) -> Vec<u32> {
        let id = self.arena.id_at(slot);
        let (_, body_b) = self.arena[slot].bodies;
        let couples_it = |&gear: &u32| self.arena[gear].joint.partners.is_some_and(|partners| partners.contains(&id));
        joints_in(&self.gears_by_body, body_b).filter(couples_it).collect()
    }

    pub fn add(&mut self, world: u32, joint: Joint, joined: JointBodies, next_tick: u64, bodies: &Bodies) -> JointId {
        let report = JointReport { coordinates: Vec3::X * joint.first_coordinate(), ..JointReport::default() };
        let mirror = JointMirror { reported_from: next_tick, tick: 0, report, is_broken: false };
        let id = self.arena.insert_in(world, JointRecord::new(joint, mirror));
        let slot = id.index();
        self.attach(slot, joined);
        self.pending_writes.insert(slot, JointWriteFlags::FRESH);
        self.take_lowest_color(slot, bodies);
        id
    }

    /// Finds a joint's members, enters the joint under each of them, and counts it.
    fn attach(&mut self, slot: u32, joined: JointBodies) {
        let joint = self.arena[slot].joint;
        let (body_a, body_b) = joined;
        let mut members = BTreeSet::from([body_b]);
        members.extend(body_a);
        for partner in joint.partners.into_iter().flatten() {
            members.extend(&self.arena[partner.index()].members);
        }
        for &body in &members {
            self.joints_by_body.insert((body, slot));
            if joint.kind == JointKind::Gear {
                self.gears_by_body.insert((body, slot));
            }
        }
        let record = &mut self.arena[slot];
        record.bodies = joined;
        record.members = members.into_iter().collect();
        self.counts.count(&joint, CountChange::Add);
    }

    /// Removes a joint. Its gears must have been removed already.
    pub fn remove(&mut self, slot: u32) {
        self.release_color(slot);
        let record = self.arena.remove(slot);
        for &body in &record.members {
            self.joints_by_body.remove(&(body, slot));
            if record.joint.kind == JointKind::Gear {
                self.gears_by_body.remove(&(body, slot));
            }
        }
        self.counts.count(&record.joint, CountChange::Remove);
        self.graph.set(slot, Edge::default());
        self.pending_writes.insert(slot, JointWriteFlags::FRESH);
    }

    /// Forgets a body that is being removed, and has no joints left.
    pub fn forget_body(&mut self, body: u32) {
        // The test avoids copying a map that a checkpoint shares.
        if self.used_colors.contains_key(&body) {
            self.used_colors.remove(&body);
        }
    }

    /// Replaces a joint's definition with one that differs at most in its targets.
    pub fn set_targets(&mut self, slot: u32, joint: Joint) {
        let old = std::mem::replace(&mut self.arena[slot].joint, joint);
        if joint != old {
            self.pending_targets.insert(slot);
        }
    }

    /// Replaces a joint's definition with one of the same kind and bodies.
    pub fn set_definition(&mut self, slot: u32, joint: Joint, next_tick: u64) {
        let record = &mut self.arena[slot];
        let old = std::mem::replace(&mut record.joint, joint);
        if joint.is_mirrored && !old.is_mirrored {
            record.mirror.reported_from = next_tick;
        }
        self.counts.count(&old, CountChange::Remove);
        self.counts.count(&joint, CountChange::Add);
        self.graph.set_rows(slot, joint.row_count());
        // A mouse joint's target point takes the place of its anchor a.
        self.queue_write(slot, JointWriteFlags::ANCHORED_A.when(joint.target_point.is_some()));
    }

    /// Gives a joint the lowest colour that is free on all its dynamic members.
    fn take_lowest_color(&mut self, slot: u32, bodies: &Bodies) {
        let mut used = 0;
        for body in &self.arena[slot].members {
            used |= self.used_colors.get(body).copied().unwrap_or(0);
        }
        self.take_color(slot, used.trailing_ones(), bodies);
    }

    /// `color` is `UNCOLORED` for a joint in the Jacobi set. This also notes in the graph which bodies are dynamic.
    fn take_color(&mut self, slot: u32, color: u32, bodies: &Bodies) {
        let record = &mut self.arena[slot];
        if color < schema::COLOR_COUNT {
            for &body in &record.members {
                if bodies[body].body_type == BodyType::Dynamic {
                    record.colored_members.push(body);
                    *self.used_colors.entry(body).or_default() |= 1 << color;
                }
            }
        }
        record.bucket = if record.joint.kind == JointKind::Gear { GEAR_BUCKETS + color } else { color };
        self.counts.by_bucket[record.bucket as usize] += 1;
        let if_dynamic = |body: Option<u32>| body.filter(|&body| bodies[body].body_type == BodyType::Dynamic);
        let dynamic_bodies = [record.bodies.0, Some(record.bodies.1)].map(if_dynamic);
        self.graph.set(slot, Edge { bodies: dynamic_bodies, rows: record.joint.row_count() });
        self.queue_write(slot, JointWriteFlags::empty());
    }

    fn release_color(&mut self, slot: u32) {
        let record = &mut self.arena[slot];
        let color = record.bucket % GEAR_BUCKETS;
        self.counts.by_bucket[record.bucket as usize] -= 1;
        for body in record.colored_members.drain(..) {
            if let Some(used) = self.used_colors.get_mut(&body) {
                *used &= !(1 << color);
            }
        }
    }

    /// Colours a body's joints again, after its type has changed.
    pub fn recolor_those_of(&mut self, body: u32, bodies: &Bodies) {
        let slots: Vec<_> = self.of_body(body).collect();
        for &slot in &slots {
            self.release_color(slot);
        }
        for slot in slots {
            self.take_lowest_color(slot, bodies);
        }
    }

    /// Has the next tick upload a joint in full, with `flags` added to its write.
    pub fn queue_write(&mut self, slot: u32, flags: JointWriteFlags) {
        *self.pending_writes.entry(slot).or_default() |= flags;
    }

    /// Has the next tick wake whatever is joined to a body. A body that is not dynamic needs this, because it is in no
    /// island itself.
    pub fn wake_those_of(&mut self, body: u32) {
        self.pending_targets.extend(joints_in(&self.joints_by_body, body));
    }

    /// Uploads every joint again and distrusts all earlier reports, after the world's mirror has been switched.
    pub fn restart_reports(&mut self, next_tick: u64) {
        for slot in self.arena.slots() {
            self.arena[slot].mirror.reported_from = next_tick;
            self.queue_write(slot, JointWriteFlags::empty());
        }
    }

    pub fn pending_writes(&self) -> &BTreeMap<u32, JointWriteFlags> {
        &self.pending_writes
    }

    pub fn pending_targets(&self) -> &BTreeSet<u32> {
        &self.pending_targets
    }

    pub fn mark_sent(&mut self) {
        self.pending_writes.clear();
        self.pending_targets.clear();
    }

    pub fn store_report(&mut self, tick: u64, report: &JointReport, is_broken: bool) {
        let mirror = &mut self.arena[report.joint].mirror;
        mirror.tick = tick;
        mirror.report = *report;
        mirror.is_broken = is_broken;
    }

    pub fn deferred_frees(&self) -> &DeferredFrees<JointId> {
        &self.deferred_frees
    }

    /// Notes that a joint broke in `tick`.
    pub fn note_broken(&mut self, joint: JointId, tick: u64) {
        self.deferred_frees.push(joint, tick);
    }

    /// Takes the next broken joint whose slot is to be freed by `tick`.
    pub fn pop_due_free(&mut self, tick: u64) -> Option<JointId> {
        self.deferred_frees.pop_due(tick)
    }

    /// Fills this part, which must be empty, from a snapshot. Each joint then needs `restore_links`.
    pub fn restore<S>(
        &mut self,
        stored: &StoredArena<S>,
        parts_of: impl Fn(&S) -> (Joint, JointMirror),
        deferred_frees: DeferredFrees<JointId>,
    ) -> Result<()> {
        self.deferred_frees = deferred_frees;
        self.arena.restore(stored, |stored| {
            let (joint, mirror) = parts_of(stored);
            Ok(JointRecord::new(joint, mirror))
        })
    }

    /// Gives a restored joint its bodies and the colour that it had. A gear has to come after its partners.
    pub fn restore_links(&mut self, slot: u32, joined: JointBodies, color: Option<u32>, bodies: &Bodies) {
        self.attach(slot, joined);
        self.take_color(slot, color.map_or(schema::UNCOLORED, |color| color.min(schema::UNCOLORED)), bodies);
    }

    /// Replaces the pending uploads with those of a snapshot.
    pub fn restore_pending(&mut self, writes: BTreeMap<u32, JointWriteFlags>, targets: &[u32]) {
        self.pending_writes = writes;
        self.pending_targets = targets.iter().copied().filter(|&slot| self.arena.get(slot).is_some()).collect();
    }
}
