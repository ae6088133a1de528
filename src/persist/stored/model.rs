//! The host's half of a snapshot: definitions and ids, and the edits that are still queued. All else is derived.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::twins::{JointChange, ShapeChange};
use crate::base::arena::StoredArena;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId, JointId, ShapeId};
use crate::base::math::Cells;
use crate::model::assembly_moves::{AssemblyMove, AssemblyMoves};
use crate::model::changes::Changes;
use crate::model::config::{PreviousParameters, WorldConfig};
use crate::model::event::{BodyInfo, Contact, JointInfo, ShapeInfo};
use crate::model::geometries::StoredGeometry;
use crate::model::joints::StoredJoint;
use crate::model::shape_list::{Links, ShapeList};
use crate::model::shapes::ShapeRecord;
use crate::model::{BodyRecord, BodyType, Group, MirrorStatus, Mirrored, Model, Shape, Traits};
use crate::particles::{Set, StoredSet};
use crate::schema::{self, Dynamics, Edit, EditKind, ProxyFlags};
use crate::shape::MassOverride;

#[derive(Serialize, Deserialize)]
pub struct StoredModel {
    pub tick: u64,
    pub config: WorldConfig,
    cell_size: f32,
    last_tick: PreviousParameters,
    geometries: StoredArena<StoredGeometry>,
    groups: StoredArena<StoredGroup>,
    bodies: StoredArena<StoredBody>,
    shapes: StoredArena<Shape>,
    joints: StoredArena<StoredJoint>,
    ignored: Vec<[u32; 2]>,
    fields: StoredArena<schema::Field>,
    particles: StoredArena<StoredSet>,
    /// The tick in which each that the GPU has ended gives up its slot.
    dead_bodies: Vec<(u64, BodyId)>,
    broken_joints: Vec<(u64, JointId)>,
    visitors: Vec<(ShapeId, ShapeInfo)>,
    contacts: Vec<Contact>,
    had_events: bool,
    #[serde(default)]
    batch: crate::model::batch::Batch,
    queued: Queued,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    #[serde(default)]
    world: u32,
    members_collide: bool,
    geometries: Vec<GeometryId>,
}

#[derive(Serialize, Deserialize)]
struct StoredBody {
    body_type: BodyType,
    traits: Traits,
    mass: MassOverride,
    user_data: u64,
    shapes: Vec<u32>,
    is_enabled: bool,
    streams_contacts: bool,
    group: Option<GroupId>,
    expiry: Option<u64>,
    /// None until its shapes have been weighed.
    reach: Option<f32>,
    /// Whether the next tick has to be told of a change to its mass or its traits.
    is_changed: bool,
    mirror: Mirrored,
}

/// What has been done since the last tick.
#[derive(Serialize, Deserialize)]
struct Queued {
    edits: Vec<Edit>,
    dynamics: Vec<Dynamics>,
    shapes: Vec<(u32, ShapeChange)>,
    ignore_lists: Vec<(u32, ShapeChange)>,
    joints: Vec<(u32, JointChange)>,
    targets: Vec<u32>,
    riders: Vec<(BodyId, BodyId, Vec3)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assembly_moves: Vec<AssemblyMove>,
    fields: Vec<schema::Field>,
    /// Of each of those, in a batch.
    #[serde(default)]
    field_worlds: Vec<u32>,
    has_drowsy: bool,
    has_doomed: bool,
    removed_bodies: Vec<BodyInfo>,
    removed_shapes: Vec<ShapeInfo>,
    removed_joints: Vec<JointInfo>,
}

impl Model {
    /// No tick may be in flight.
    pub fn stored(&self) -> StoredModel {
        let body = |slot: u32, body: &BodyRecord| StoredBody {
            body_type: body.body_type,
            traits: body.traits,
            mass: body.mass_override,
            user_data: body.user_data,
            shapes: self.shapes_of(slot).collect(),
            is_enabled: body.is_enabled,
            streams_contacts: body.streams_contacts,
            group: body.group,
            expiry: body.expiry,
            reach: body.mass.map(|_| body.reach),
            is_changed: body.is_stale,
            mirror: self.mirror.bodies[slot as usize],
        };
        let group = |_, Group { name, world, members_collide, geometries, .. }: &Group| StoredGroup {
            world: *world,
            name: name.clone(),
            members_collide: *members_collide,
            geometries: geometries.clone(),
        };
        let visitors = self
            .event_queue
            .visitors
            .iter()
            .flat_map(|(&sensor, inside)| inside.values().map(move |&info| (sensor, info)));
        StoredModel {
            tick: self.next_tick - 1,
            config: self.config,
            cell_size: self.cells.size(),
            last_tick: self.previous_parameters,
            geometries: self.geometries.stored(self.next_tick),
            groups: self.filters.groups.stored(group),
            bodies: self.bodies.stored(body),
            shapes: self.shapes.stored(|_, record| record.shape),
            joints: self.joints.arena.stored(|_, record| record.stored()),
            ignored: self.filters.ignored_pairs(),
            fields: self.fields.persistent.stored(|_, &field| field),
            particles: self.particles.stored(|_, set| set.stored()),
            dead_bodies: self.lifecycle.burials.clone().into(),
            broken_joints: self.joints.burials.clone().into(),
            visitors: visitors.collect(),
            contacts: self.event_queue.contacts.values().flatten().copied().collect(),
            had_events: self.tally.had_touches,
            batch: self.batch.clone(),
            queued: self.queued(),
        }
    }

    fn queued(&self) -> Queued {
        let changes = &self.changes;
        Queued {
            edits: changes.standing_edits(),
            dynamics: changes.dynamics.clone(),
            shapes: changes.shapes.iter().map(|(&slot, &flags)| (slot, flags.into())).collect(),
            ignore_lists: changes.ignore_lists.iter().map(|(&slot, &flags)| (slot, flags.into())).collect(),
            joints: self.joints.written.iter().map(|(&slot, &flags)| (slot, flags.into())).collect(),
            targets: self.joints.stirred.iter().copied().collect(),
            riders: changes.riders.iter().map(|(&body, &(carrier, point))| (body, carrier, point)).collect(),
            assembly_moves: changes.assembly_moves.stored(),
            fields: self.fields.passing.iter().map(|&(_, field)| field).collect(),
            field_worlds: self.fields.passing.iter().map(|&(world, _)| world).collect(),
            has_drowsy: changes.has_drowsy,
            has_doomed: changes.has_doomed,
            removed_bodies: self.event_queue.bodies.graves(),
            removed_shapes: self.event_queue.shapes.graves(),
            removed_joints: self.event_queue.joints.graves(),
        }
    }

    /// Every definition is checked as a new one is, and every slot that one names has to be there.
    pub fn restored(stored: &StoredModel, tag: u16) -> Result<Self> {
        let mut model = Self::new(stored.config, Cells::of_size(stored.cell_size)?, tag)?;
        model.next_tick = check::within("tick", stored.tick, 0..=u64::MAX / 2)? + 1;
        (model.previous_parameters, model.previous_parameters.is_hashed) = (stored.last_tick, false);
        model.geometries.restore(&stored.geometries, model.next_tick, model.cells.plane)?;
        model.restore_batch(&stored.batch)?;
        model.filters.groups.restore(&stored.groups, |StoredGroup { name, world, members_collide, geometries }| {
            Ok(Group {
                world: *world,
                name: name.clone(),
                members: Default::default(),
                members_collide: *members_collide,
                geometries: geometries.clone(),
            })
        })?;
        for (slot, group) in stored.groups.iter() {
            model.filters.groups_by_name.insert((group.world, group.name.clone()), model.filters.groups.id_at(slot));
        }
        model.restore_bodies(stored)?;
        model.restore_joints(&stored.joints)?;
        for &[a, b] in &stored.ignored {
            [a, b].into_iter().try_for_each(|body| model.check_body_slot(body))?;
            model.set_ignored(a, b, true);
        }
        model.place_ignore_lists();
        model.fields.persistent.restore(&stored.fields, |&field| Ok(field))?;
        model.particles.restore(&stored.particles, |set| Set::restored(set, model.cells, tag))?;
        (model.lifecycle.burials, model.joints.burials) =
            (stored.dead_bodies.clone().into(), stored.broken_joints.clone().into());
        for &(sensor, info) in &stored.visitors {
            model.event_queue.visitors.entry(sensor).or_default().insert(info.id, info);
        }
        for &contact in &stored.contacts {
            check::within("a contact's points", contact.point_count, 0..=4)?;
            model.event_queue.contacts.entry((contact.a.id.index(), contact.b.id.index())).or_default().push(contact);
        }
        model.tally.had_touches = stored.had_events;
        model.restore_queue(&stored.queued).map(|()| model)
    }

    fn check_body_slot(&self, slot: u32) -> Result<()> {
        self.bodies.get(slot).map(drop).ok_or_else(|| check::invalid("a body's slot", slot, "one that is in use"))
    }

    fn restore_bodies(&mut self, stored: &StoredModel) -> Result<()> {
        self.bodies.restore(&stored.bodies, |body| {
            Ok(BodyRecord {
                body_type: body.body_type,
                traits: body.traits.check()?,
                mass_override: body.mass.check()?,
                user_data: body.user_data,
                shapes: ShapeList::EMPTY,
                is_enabled: body.is_enabled,
                streams_contacts: body.streams_contacts,
                group: None,
                expiry: body.expiry,
                mass: None,
                reach: body.reach.unwrap_or(0.0),
                is_stale: body.is_changed,
                tumbles: false,
            })
        })?;
        self.shapes
            .restore(&stored.shapes, |&shape| Ok(ShapeRecord { body: schema::NONE, shape, links: Links::UNLINKED }))?;
        self.mirror.bodies.grow_to(self.bodies.slot_count() as usize, Mirrored::default());
        for (slot, body) in stored.bodies.iter() {
            for &shape in &body.shapes {
                let unowned = self.shapes.get(shape).filter(|record| record.body == schema::NONE);
                let record = unowned.ok_or_else(|| check::invalid("a body's shape", shape, "one that no other has"))?;
                let definition = self.check_shape(record.shape, body.body_type)?;
                self.shapes[shape].body = slot;
                self.link_shape(shape);
                self.count_shape(shape, &definition, 1);
            }
            body.group.map(|group| self.filters.groups.slot_of(group)).transpose()?;
            self.set_group(slot, body.group);
            self.bodies[slot].mass = body.reach.map(|_| self.mass_of(slot));
            self.bodies[slot].tumbles = self.gpu_dynamics(slot).gyroscopic == 1;
            self.tally.count_body(&self.bodies[slot], 1);
            self.mirror.bodies[slot as usize] = body.mirror.settled(self.next_tick);
            self.moved.note(slot);
            self.lifecycle.expiries.extend(body.expiry.map(|tick| (tick, slot)));
            self.lifecycle.dead_bodies += usize::from(body.mirror.sight == MirrorStatus::Gone);
        }
        self.shapes.iter().try_for_each(|(_, record)| self.check_body_slot(record.body))
    }

    /// In place of whatever the restoring itself has queued.
    fn restore_queue(&mut self, queued: &Queued) -> Result<()> {
        let (bodies, shapes, joints) =
            (self.bodies.slot_count(), self.shapes.slot_count(), self.joints.arena.slot_count());
        for edit in &queued.edits {
            check::slot("an edit's body", edit.body, bodies)?;
            match (edit.kind(), edit.argument()) {
                (EditKind::Dynamics, index) => check::slot("an edit's dynamics", index, queued.dynamics.len() as u32)?,
                (EditKind::Anchor, anchor) => check::slot("an edit's joint", anchor / 2, joints)?,
                _ => 0,
            };
        }
        let flagged = |count| {
            move |&(slot, change): &(u32, ShapeChange)| Ok((check::slot("a changed slot", slot, count)?, change.into()))
        };
        self.changes = Changes {
            edits: queued.edits.clone(),
            withdrawn_anchors: Default::default(),
            dynamics: queued.dynamics.clone(),
            stale_bodies: self.bodies.iter().filter(|(_, body)| body.is_stale).map(|(slot, _)| slot).collect(),
            shapes: queued.shapes.iter().map(flagged(shapes)).collect::<Result<_>>()?,
            teleported_shapes: 0,
            ignore_lists: queued.ignore_lists.iter().map(flagged(bodies)).collect::<Result<_>>()?,
            has_drowsy: queued.has_drowsy,
            has_doomed: queued.has_doomed,
            riders: queued.riders.iter().map(|&(body, carrier, point)| (body, (carrier, point))).collect(),
            assembly_moves: AssemblyMoves::restored(&queued.assembly_moves, self)?,
        };
        self.changes.ignore_lists.keys().for_each(|&body| self.filters.open_list(body));
        let written = queued
            .joints
            .iter()
            .map(|&(slot, change)| Ok((check::slot("a changed joint", slot, joints)?, change.into())));
        self.joints.written = written.collect::<Result<_>>()?;
        self.joints.stirred =
            queued.targets.iter().copied().filter(|&slot| self.joints.arena.get(slot).is_some()).collect();
        let worlds = queued.field_worlds.iter().map(|&world| self.check_world(world)).collect::<Result<Vec<_>>>()?;
        self.fields.passing =
            worlds.into_iter().chain(std::iter::repeat(0)).zip(queued.fields.iter().copied()).collect();
        self.fields.is_stale = true;
        queued
            .removed_bodies
            .iter()
            .for_each(|&info| self.event_queue.bodies.bury(info.id.index(), self.next_tick, info));
        queued
            .removed_shapes
            .iter()
            .for_each(|&info| self.event_queue.shapes.bury(info.id.index(), self.next_tick, info));
        queued
            .removed_joints
            .iter()
            .for_each(|&info| self.event_queue.joints.bury(info.id.index(), self.next_tick, info));
        Ok(())
    }

    /// Whether a report may name a shape's slot in the next tick: it is in use, or that tick empties it.
    pub fn knows_shape(&self, slot: u32) -> bool {
        let is_replaced = self.changes.shapes.get(&slot).is_some_and(|flags| flags.contains(ProxyFlags::FRESH));
        self.shapes.get(slot).is_some()
            || (is_replaced && self.event_queue.shapes.find(slot, self.next_tick - 1).is_some())
    }

    /// The same for the slots of bodies.
    pub fn known_bodies(&self) -> Vec<bool> {
        let mut is_known: Vec<_> = (0..self.bodies.slot_count()).map(|slot| self.bodies.get(slot).is_some()).collect();
        let resets = self.changes.edits.iter().filter(|edit| edit.kind() == EditKind::Reset && edit.argument() == 0);
        resets.for_each(|edit| is_known[edit.body as usize] = true);
        is_known
    }
}
