//! Rebuilds a model from the values that a snapshot holds.
//!
//! A snapshot has only definitions, ids and pending changes, and the rest is derived here. It may come from a damaged
//! file. So every definition is checked as a new one is, and every slot that one names has to be there.

use std::collections::{BTreeMap, BTreeSet};

use super::config::WorldConfig;
use super::edit::filters::Pairs;
use super::event::{BodyInfo, Contact, JointInfo, ShapeInfo};
use super::parts::assembly_moves::AssemblyMoves;
use super::parts::lifecycle::DeferredFrees;
use super::{
    AntiRollBar, AssemblyMove, Batch, BodyRecord, BreakableParts, EditQueue, Group, Joint, JointKind, JointMirror,
    MirrorStatus, MirroredBody, Model, PreviousParameters, Shape,
};
use crate::base::arena::StoredArena;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, JointId, ShapeId};
use crate::base::math::Cells;
use crate::particles::{Set, StoredSet};
use crate::schema::{self, EditKind, JointWriteFlags, ProxyFlags};
use crate::shape::{Fracture, Geometry};

/// One body of a snapshot.
pub struct RestoredBody<'a> {
    /// The body's record. Its `mass` and `tumbles` are ignored, and computed again.
    pub record: BodyRecord,
    /// Whether the body's mass had been computed, so that the record's `reach` holds.
    pub has_mass: bool,
    /// The slots of the body's shapes, in order.
    pub shapes: &'a [u32],
    pub mirror: MirroredBody,
}

/// A model that is being restored. Call each method once, in the order of this file, because each checks its input
/// against the parts before it. A closure among the arguments converts one value from its stored form.
pub struct Restorer {
    model: Model,
}

impl Restorer {
    /// Starts a model that has finished `tick`, with the `previous_parameters` and `had_touch_events` of that tick.
    pub fn new(
        config: WorldConfig,
        cells: Cells,
        tag: u16,
        tick: u64,
        previous_parameters: PreviousParameters,
        had_touch_events: bool,
    ) -> Result<Self> {
        let mut model = Model::new(config, cells, tag)?;
        model.next_tick = check::within("tick", tick, 0..=u64::MAX / 2)? + 1;
        model.previous_parameters = previous_parameters.unhashed();
        model.had_touch_events = had_touch_events;
        Ok(Self { model })
    }

    /// `parts_of` gives a geometry's definition, and the cells of a height field that the next tick changes.
    pub fn geometries<S>(
        &mut self,
        stored: &StoredArena<S>,
        parts_of: impl Fn(&S) -> (&Geometry, &[[u32; 2]]),
    ) -> Result<()> {
        let model = &mut self.model;
        model.geometries.restore(stored, parts_of, model.next_tick, model.cells.plane)
    }

    pub fn batch(&mut self, batch: &Batch) -> Result<()> {
        batch.check(self.model.config.worlds)?;
        self.model.batch = batch.clone();
        Ok(())
    }

    /// `group_of` gives a group with no members.
    pub fn groups<S>(&mut self, stored: &StoredArena<S>, group_of: impl Fn(&S) -> Group) -> Result<()> {
        self.model.groups.restore(stored, group_of)
    }

    /// `dead` has the bodies that the GPU has killed, each with the tick in which its slot is freed.
    pub fn bodies<S>(
        &mut self,
        stored: &StoredArena<S>,
        body_of: impl Fn(&S) -> RestoredBody<'_>,
        shapes: &StoredArena<Shape>,
        dead: &[(u64, BodyId)],
    ) -> Result<()> {
        self.model.bodies.restore(stored, |body| {
            let record = body_of(body).record;
            record.properties.check_ranges()?;
            Ok(BodyRecord {
                mass_override: record.mass_override.check()?,
                group: None,
                mass: None,
                tumbles: false,
                ..record
            })
        })?;
        self.model.shapes.restore(shapes)?;
        self.model.mirror.grow_to(self.model.bodies.slot_count());

        let mut dead_count = 0;
        for (slot, body) in stored.iter() {
            let body = body_of(body);
            if body.mirror.status == MirrorStatus::Gone {
                dead_count += 1;
            }
            self.link_body(slot, &body)?;
        }
        self.model.lifecycle.restore_dead(DeferredFrees::from_slice(dead), dead_count);
        // A shape that no body has claimed is caught here.
        for (_, record) in self.model.shapes.iter() {
            self.check_body_slot(record.body)?;
        }
        Ok(())
    }

    /// Enters a body in all the other parts, and derives what its stored record lacks.
    fn link_body(&mut self, slot: u32, body: &RestoredBody<'_>) -> Result<()> {
        let model = &mut self.model;
        for &shape in body.shapes {
            let unclaimed = model.shapes.get(shape).filter(|record| record.body == schema::NONE);
            let record = unclaimed.ok_or_else(|| check::invalid("a body's shape", shape, "one that no other has"))?;
            let geometry = model.check_shape(record.shape, body.record.body_type)?.geometry;
            model.shapes.attach(shape, slot, model.geometries.cooked(geometry));
            model.geometries.add_user(geometry, shape);
            model.relabel(shape);
        }
        model.groups.check(body.record.group)?;
        model.set_group(slot, body.record.group);
        if body.has_mass {
            let mass = model.mass_of(slot);
            model.bodies.cache_mass(slot, mass, body.record.reach);
        }
        let tumbles = model.gpu_dynamics(slot).gyroscopic == 1;
        model.bodies.set_tumbles(slot, tumbles);
        model.mirror.replace(slot, body.mirror, model.next_tick);
        model.moved_bodies.insert(slot);
        model.lifecycle.move_expiry(slot, None, body.record.expiry);
        if body.record.properties.on_hit.is_some() {
            model.actors.add_projectile(slot);
        }
        Ok(())
    }

    /// Restores a fracture, whose outline and pieces are among the geometries.
    pub fn fracture(&mut self, outline: u32, fracture: &Fracture, pieces: &[GeometryId]) -> Result<()> {
        let model = &mut self.model;
        let count = model.check_fracture(fracture.clone())?.fracture.pieces().len();
        check::within("the number of a fracture's geometries", pieces.len(), count..=count)?;
        model.geometries.slots_of(pieces)?;
        if model.geometries.get(outline).is_none() || model.breakables.fracture(outline).is_some() {
            return Err(check::invalid("a fracture's outline", outline, "a geometry that no other fracture has"));
        }
        model.enter_fracture(outline, fracture.clone(), pieces.to_vec());
        Ok(())
    }

    /// `due_frees` counts its slots that have died and would have been freed.
    pub fn breakable(&mut self, whole: u32, parts: &BreakableParts, is_sent: bool, due_frees: u32) -> Result<()> {
        let model = &mut self.model;
        parts.settings.check()?;
        check::positive("density", parts.density)?;
        check::within("the lifetime of debris", parts.debris_ticks, 0..=u64::MAX / 4)?;
        let count = model.breakables.fracture(parts.geometry).map_or(0, |fracture| fracture.geometries.len());
        check::within("the number of a body's pieces", parts.pieces.len(), count.max(1)..=count)?;
        let slots: BTreeSet<u32> = parts.pieces.iter().copied().chain([whole]).collect();
        let is_free = |&slot: &u32| model.shapes.of_body(slot).len() == 1 && model.breakables.role(slot).is_none();
        if slots.len() <= count || !slots.iter().all(is_free) {
            return Err(check::invalid("a whole", whole, "one whose pieces are its own, with a shape each"));
        }
        model.enter_breakable(whole, parts.clone());
        model.breakables.restore_progress(whole, is_sent, due_frees.min(count as u32));
        Ok(())
    }

    /// `debris` has the pieces that are to expire, each with its tick. This also checks the carriers in the mirror.
    pub fn debris(&mut self, debris: &[(u64, BodyId)]) -> Result<()> {
        let model = &mut self.model;
        let whole_of = |slot: u32| model.breakables.role(slot).map(|role| role.whole);
        for (slot, _) in model.bodies.iter() {
            let Some(carrier) = model.mirror.body(slot).carrier else { continue };
            let is_kin = whole_of(slot).is_some() && whole_of(slot) == whole_of(carrier);
            if !is_kin || model.mirror.body(carrier).carrier.is_some() {
                return Err(check::invalid("a piece's carrier", carrier, "a part of the same body that moves itself"));
            }
        }
        for &(expiry, piece) in debris {
            model.breakables.note_debris(expiry, piece);
        }
        Ok(())
    }

    pub fn walkers(&mut self, walkers: &[(u32, schema::Walker)]) -> Result<()> {
        for (slot, walker) in walkers {
            self.check_body_slot(*slot)?;
            self.model.check_walker(*slot, walker)?;
            self.model.actors.set_walker(*slot, *walker);
        }
        Ok(())
    }

    fn check_body_slot(&self, slot: u32) -> Result<()> {
        match self.model.bodies.get(slot) {
            Some(_) => Ok(()),
            None => Err(check::invalid("a body's slot", slot, "one that is in use")),
        }
    }

    /// Marks the geometries that go with the last shapes that use them.
    pub fn orphans(&mut self, geometries: &[GeometryId]) -> Result<()> {
        for &geometry in geometries {
            self.model.geometries.slot_of(geometry)?;
            self.model.geometries.orphan(geometry);
        }
        Ok(())
    }

    /// `parts_of` gives a joint's definition, its colour and its mirror. `broken` has the joints that have broken, each
    /// with the tick in which its slot is freed.
    pub fn joints<S>(
        &mut self,
        stored: &StoredArena<S>,
        parts_of: impl Fn(&S) -> (Joint, Option<u32>, JointMirror),
        broken: &[(u64, JointId)],
    ) -> Result<()> {
        let model = &mut self.model;
        let record_parts = |stored: &S| {
            let (joint, _, mirror) = parts_of(stored);
            (joint, mirror)
        };
        model.joints.restore(stored, record_parts, DeferredFrees::from_slice(broken))?;
        // A gear finds its bodies through its partners, so the gears come last.
        let (gears, others): (Vec<_>, Vec<_>) =
            stored.iter().partition(|&(slot, _)| model.joints[slot].joint.kind == JointKind::Gear);
        for (slot, stored) in others.into_iter().chain(gears) {
            let (joint, color, _) = parts_of(stored);
            let joined = model.check_joint(&joint)?;
            model.joints.restore_links(slot, joined, color, &model.bodies);
            model.set_joined_bodies_ignored(slot, !joint.collides, Pairs::Keep);
        }
        Ok(())
    }

    pub fn anti_roll_bars(&mut self, bars: &[AntiRollBar]) -> Result<()> {
        bars.iter().try_for_each(|&bar| self.model.add_anti_roll_bar(bar))
    }

    /// Restores the pairs of bodies that the user has told to ignore each other.
    pub fn ignored_pairs(&mut self, pairs: &[[u32; 2]]) -> Result<()> {
        for &[a, b] in pairs {
            self.check_body_slot(a)?;
            self.check_body_slot(b)?;
            self.model.set_pair_ignored(a, b, true);
        }
        self.model.place_ignore_lists();
        Ok(())
    }

    /// `transient` has the fields of the next tick alone, each with its world.
    pub fn fields(
        &mut self,
        persistent: &StoredArena<schema::Field>,
        transient: Vec<(u32, schema::Field)>,
    ) -> Result<()> {
        for &(world, _) in &transient {
            self.model.check_world(world)?;
        }
        self.model.fields.restore(persistent, transient)
    }

    /// Each water comes with the slot of its field, and each wet body with the field that it is in.
    pub fn water(
        &mut self,
        waters: &[(u32, super::Water)],
        wet_bodies: &[(super::event::BodyInfo, crate::base::id::FieldId)],
    ) -> Result<()> {
        for &(slot, water) in waters {
            if self.model.fields.get(slot).is_none() {
                return Err(check::invalid("the field of a water", slot, "in use"));
            }
            super::Field::water(water).checked(self.model.cells)?;
            self.model.fields.set_water(slot, Some(water));
        }
        self.model.wet_bodies = super::report::WetBodies::restored(wet_bodies);
        Ok(())
    }

    pub fn particles(&mut self, stored: &StoredArena<StoredSet>) -> Result<()> {
        let cells = self.model.cells;
        let tag = self.model.particles.tag();
        self.model.particles.restore(stored, |set| Set::restored(set, cells, tag))
    }

    pub fn readings(&mut self, sensor_overlaps: &[(ShapeId, ShapeInfo)], contacts: &[Contact]) -> Result<()> {
        for &(sensor, shape) in sensor_overlaps {
            self.model.readings.enter_sensor(sensor, shape);
        }
        for &contact in contacts {
            check::within("a contact's points", contact.point_count, 0..=contact.points.len())?;
            self.model.readings.add_contact(contact);
        }
        Ok(())
    }

    pub fn pending_edits(&mut self, queue: EditQueue, assembly_moves: &[AssemblyMove]) -> Result<()> {
        let model = &mut self.model;
        let body_slots = model.bodies.slot_count();
        let joint_slots = model.joints.slot_count();
        for edit in queue.edits() {
            check::slot("an edit's body", edit.body, body_slots)?;
            if edit.kind() == EditKind::Dynamics {
                check::slot("an edit's dynamics", edit.argument(), queue.dynamics().len() as u32)?;
            } else if edit.kind() == EditKind::Anchor {
                check::slot("an edit's joint", edit.argument() / 2, joint_slots)?;
            }
        }
        model.edit_queue = queue;
        model.assembly_moves = AssemblyMoves::restored(assembly_moves, model.cells, body_slots, joint_slots)?;
        Ok(())
    }

    /// Sets the pending uploads, in place of those that the steps above have queued. Each map is keyed by slot, and
    /// has the flags of the upload. `targets` has the joints whose targets alone are uploaded.
    pub fn pending_uploads(
        &mut self,
        shapes: BTreeMap<u32, ProxyFlags>,
        ignore_lists: BTreeMap<u32, ProxyFlags>,
        joints: BTreeMap<u32, JointWriteFlags>,
        targets: &[u32],
    ) -> Result<()> {
        let model = &mut self.model;
        for &slot in shapes.keys() {
            check::slot("a changed slot", slot, model.shapes.slot_count())?;
        }
        for &slot in ignore_lists.keys() {
            check::slot("a changed slot", slot, model.bodies.slot_count())?;
        }
        for &slot in joints.keys() {
            check::slot("a changed joint", slot, model.joints.slot_count())?;
        }
        model.shapes.restore_pending(shapes);
        model.ignore_lists.restore_pending(ignore_lists);
        model.joints.restore_pending(joints, targets);
        Ok(())
    }

    /// Restores the tombstones of what has been removed since the last tick.
    pub fn tombstones(&mut self, bodies: &[BodyInfo], shapes: &[ShapeInfo], joints: &[JointInfo]) {
        let next_tick = self.model.next_tick;
        let tombstones = &mut self.model.tombstones;
        for &body in bodies {
            tombstones.bodies.insert(body.id.index(), next_tick, body);
        }
        for &shape in shapes {
            self.model.labels.removed.insert(shape.id.index(), next_tick, shape);
        }
        for &joint in joints {
            tombstones.joints.insert(joint.id.index(), next_tick, joint);
        }
    }

    pub fn finish(self) -> Model {
        self.model
    }
}

/// What the GPU's half of a snapshot is checked against.
impl Model {
    /// Whether the next tick's report may name a shape's slot: the slot is in use, or that tick empties it.
    pub fn knows_shape(&self, slot: u32) -> bool {
        self.shapes.get(slot).is_some()
            || (self.shapes.is_fresh(slot) && self.labels.removed.find(slot, self.next_tick - 1).is_some())
    }

    /// Whether the next tick's report may name each body's slot: the slot is in use, or that tick empties it.
    pub fn known_bodies(&self) -> Vec<bool> {
        let mut is_known: Vec<_> = (0..self.bodies.slot_count()).map(|slot| self.bodies.get(slot).is_some()).collect();
        for slot in self.edit_queue.emptied_slots() {
            is_known[slot as usize] = true;
        }
        is_known
    }
}
