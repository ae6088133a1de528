//! The host's half of a snapshot: definitions and ids, and the edits that are still queued. All else is derived.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::arena::StoredArena;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId, JointId, ShapeId};
use crate::base::math::Cells;
use crate::model::config::WorldConfig;
use crate::model::event::{BodyInfo, Contact, JointInfo, ShapeInfo};
use crate::model::{
    AntiRollBar, AssemblyMove, Batch, BodyProperties, BodyRecord, BodyType, BreakableParts, CarrierPoint, EditQueue,
    Group, Joint, JointMirror, JointRecord, MirroredBody, Model, PreviousParameters, RestoredBody, Restorer, Shape,
};
use crate::particles::StoredSet;
use crate::schema::{self, Dynamics, Edit, JointReport, JointWriteFlags, ProxyFlags};
use crate::shape::{Fracture, Geometry, MassOverride};

/// A model as a file holds it. Each arena keeps its slots and generations, so that ids stay valid.
#[derive(Serialize, Deserialize)]
pub struct StoredModel {
    /// The last tick that had run.
    pub tick: u64,
    pub config: WorldConfig,
    cell_size: f32,
    /// That tick's parameters, which the next tick compares its own with.
    #[serde(rename = "last_tick")]
    previous_parameters: PreviousParameters,
    geometries: StoredArena<StoredGeometry>,
    /// The geometries that go with the last shapes that use them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    orphan_geometries: Vec<GeometryId>,
    groups: StoredArena<StoredGroup>,
    bodies: StoredArena<StoredBody>,
    shapes: StoredArena<Shape>,
    joints: StoredArena<StoredJoint>,
    /// The slots of the pairs of bodies that the user has told not to collide.
    ignored: Vec<[u32; 2]>,
    fields: StoredArena<schema::Field>,
    /// The water of each slot whose field is water.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    waters: Vec<(u32, crate::model::Water)>,
    /// The bodies that have entered a water, and have not yet left it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wet_bodies: Vec<(crate::model::event::BodyInfo, crate::base::id::FieldId)>,
    particles: StoredArena<StoredSet>,
    /// The bodies that the GPU has killed, each with the tick in which its slot is freed.
    dead_bodies: Vec<(u64, BodyId)>,
    /// The joints that have broken, each with the tick in which its slot is freed.
    broken_joints: Vec<(u64, JointId)>,
    /// Each sensor with a shape that is inside it.
    #[serde(rename = "visitors")]
    sensor_overlaps: Vec<(ShapeId, ShapeInfo)>,
    /// The streamed contacts of the last tick.
    contacts: Vec<Contact>,
    /// Whether the last tick could have left a begin event without its end.
    #[serde(rename = "had_events")]
    had_touch_events: bool,
    #[serde(default)]
    batch: Batch,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fractures: Vec<StoredFracture>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    breakables: Vec<StoredBreakable>,
    /// The pieces that have come loose as debris, each after the tick in which it expires.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    debris: Vec<(u64, BodyId)>,
    /// The characters that have a mass, each after its body's slot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    walkers: Vec<(u32, schema::Walker)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    anti_roll_bars: Vec<AntiRollBar>,
    queued: StoredQueue,
}

#[derive(Serialize, Deserialize)]
struct StoredFracture {
    /// The slot of its outline's geometry.
    outline: u32,
    fracture: Fracture,
    geometries: Vec<GeometryId>,
}

#[derive(Serialize, Deserialize)]
struct StoredBreakable {
    whole: u32,
    parts: BreakableParts,
    /// Whether a tick has uploaded it.
    is_sent: bool,
    /// How many of its slots have died, and would have been freed by now.
    due_frees: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredGeometry {
    geometry: Geometry,
    /// The cells of a height field that the next tick changes.
    reshaped: Vec<[u32; 2]>,
}

/// The host's half of a joint. Its impulses and anchors are in the GPU's half of the snapshot.
#[derive(Serialize, Deserialize)]
struct StoredJoint {
    joint: Joint,
    color: Option<u32>,
    reported_from: u64,
    /// The joint's last report, with its tick.
    report: (u64, JointReport),
    is_broken: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    /// Whether the group has no name, and so goes with its last body. `name` is then empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_unnamed: bool,
    #[serde(default)]
    world: u32,
    members_collide: bool,
    geometries: Vec<GeometryId>,
}

#[derive(Serialize, Deserialize)]
struct StoredBody {
    body_type: BodyType,
    #[serde(rename = "traits")]
    properties: BodyProperties,
    mass: MassOverride,
    user_data: u64,
    shapes: Vec<u32>,
    is_enabled: bool,
    streams_contacts: bool,
    group: Option<GroupId>,
    expiry: Option<u64>,
    /// The distance from the centre of mass to the furthest point. It is None until the body's mass has been worked
    /// out.
    reach: Option<f32>,
    /// Whether the next tick has to upload the body's mass and properties.
    #[serde(rename = "is_changed")]
    is_stale: bool,
    mirror: MirroredBody,
}

/// The changes since the last tick, which the next one uploads.
#[derive(Serialize, Deserialize)]
struct StoredQueue {
    edits: Vec<Edit>,
    /// The records that edits of the kind `Dynamics` index.
    dynamics: Vec<Dynamics>,
    /// The slots of the shapes that have changed, with the flags that their proxies are to get.
    shapes: Vec<(u32, ProxyFlags)>,
    /// The slots of the bodies whose ignore lists have changed, with the flags that their proxies are to get.
    ignore_lists: Vec<(u32, ProxyFlags)>,
    /// The slots of the joints that have changed, with what their uploads replace.
    joints: Vec<(u32, JointWriteFlags)>,
    /// The slots of the joints whose targets are to be uploaded.
    targets: Vec<u32>,
    /// Each kinematic body whose target is a point of another body, with that body and the point in its frame.
    #[serde(rename = "riders")]
    attachments: Vec<(BodyId, BodyId, Vec3)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assembly_moves: Vec<AssemblyMove>,
    /// The fields that act for one tick, such as explosions.
    fields: Vec<schema::Field>,
    /// The world of a batch that each of those fields is in.
    #[serde(default)]
    field_worlds: Vec<u32>,
    #[serde(rename = "has_drowsy")]
    has_sleep_requests: bool,
    #[serde(rename = "has_doomed")]
    has_expiries: bool,
    /// The tombstones, which let events name what has been removed.
    removed_bodies: Vec<BodyInfo>,
    removed_shapes: Vec<ShapeInfo>,
    removed_joints: Vec<JointInfo>,
}

impl Model {
    /// The stored form of this model. No tick may be in flight.
    pub fn stored(&self) -> StoredModel {
        let geometries = self.geometries().stored(|slot, record| StoredGeometry {
            geometry: record.definition(),
            reshaped: self.geometries().reshaped_cells(slot, self.next_tick()),
        });
        let breakables = self.breakables();
        let fractures = breakables.fractures().map(|(outline, record)| StoredFracture {
            outline,
            fracture: record.fracture.clone(),
            geometries: record.geometries.clone(),
        });
        let wholes = breakables.iter().map(|(whole, record)| StoredBreakable {
            whole,
            parts: record.parts.clone(),
            is_sent: !breakables.unsent().contains(&whole),
            due_frees: breakables.due_frees_of(whole),
        });
        StoredModel {
            tick: self.next_tick() - 1,
            config: *self.config(),
            cell_size: self.cells().size(),
            previous_parameters: self.previous_parameters(),
            geometries,
            orphan_geometries: self.geometries().orphans(),
            groups: self.groups().stored(|_, group| StoredGroup::of(group)),
            bodies: self.bodies().stored(|slot, _| StoredBody::of(self, slot)),
            shapes: self.shapes().stored(|_, record| record.shape),
            joints: self.joints().stored(|_, record| StoredJoint::of(record)),
            ignored: self.ignore_lists().user_pairs(),
            fields: self.fields().stored(|_, &field| field),
            waters: self.fields().waters().iter().map(|(&slot, &water)| (slot, water)).collect(),
            wet_bodies: self.wet_bodies().to_vec(),
            particles: self.particles().stored(|_, set| set.stored()),
            dead_bodies: self.lifecycle().deferred_frees().to_vec(),
            broken_joints: self.joints().deferred_frees().to_vec(),
            sensor_overlaps: self.readings().sensor_overlaps().collect(),
            contacts: self.readings().contacts().copied().collect(),
            had_touch_events: self.had_touch_events(),
            batch: self.batch().clone(),
            fractures: fractures.collect(),
            breakables: wholes.collect(),
            debris: breakables.debris(),
            walkers: self.actors().walkers().iter().map(|(&slot, &walker)| (slot, walker)).collect(),
            anti_roll_bars: self.anti_roll_bars().collect(),
            queued: StoredQueue::of(self),
        }
    }

    /// Rebuilds a model from its stored form, and checks all of that on the way.
    pub fn restored(stored: &StoredModel, tag: u16) -> Result<Self> {
        let queued = &stored.queued;
        let cells = Cells::of_size(stored.cell_size)?;
        let mut restorer =
            Restorer::new(stored.config, cells, tag, stored.tick, stored.previous_parameters, stored.had_touch_events)?;
        restorer.geometries(&stored.geometries, |stored| (&stored.geometry, &stored.reshaped))?;
        restorer.batch(&stored.batch)?;
        restorer.groups(&stored.groups, StoredGroup::restored)?;
        restorer.bodies(&stored.bodies, StoredBody::restored, &stored.shapes, &stored.dead_bodies)?;
        restorer.orphans(&stored.orphan_geometries)?;
        for StoredFracture { outline, fracture, geometries } in &stored.fractures {
            restorer.fracture(*outline, fracture, geometries)?;
        }
        for StoredBreakable { whole, parts, is_sent, due_frees } in &stored.breakables {
            restorer.breakable(*whole, parts, *is_sent, *due_frees)?;
        }
        restorer.debris(&stored.debris)?;
        restorer.walkers(&stored.walkers)?;
        restorer.joints(&stored.joints, StoredJoint::restored, &stored.broken_joints)?;
        restorer.anti_roll_bars(&stored.anti_roll_bars)?;
        restorer.ignored_pairs(&stored.ignored)?;
        restorer.fields(&stored.fields, queued.transient_fields())?;
        restorer.water(&stored.waters, &stored.wet_bodies)?;
        restorer.particles(&stored.particles)?;
        restorer.readings(&stored.sensor_overlaps, &stored.contacts)?;
        restorer.pending_edits(queued.edit_queue(), &queued.assembly_moves)?;
        restorer.pending_uploads(
            queued.shapes.iter().map(|&(slot, change)| (slot, change)).collect(),
            queued.ignore_lists.iter().map(|&(slot, change)| (slot, change)).collect(),
            queued.joints.iter().map(|&(slot, change)| (slot, change)).collect(),
            &queued.targets,
        )?;
        restorer.tombstones(&queued.removed_bodies, &queued.removed_shapes, &queued.removed_joints);
        Ok(restorer.finish())
    }
}

impl StoredGroup {
    fn of(group: &Group) -> Self {
        Self {
            name: group.name.clone().unwrap_or_default(),
            is_unnamed: group.name.is_none(),
            world: group.world,
            members_collide: group.members_collide,
            geometries: group.geometries.clone(),
        }
    }

    fn restored(&self) -> Group {
        Group {
            name: (!self.is_unnamed).then(|| self.name.clone()),
            world: self.world,
            members: Default::default(),
            members_collide: self.members_collide,
            geometries: self.geometries.clone(),
        }
    }
}

impl StoredBody {
    fn of(model: &Model, slot: u32) -> Self {
        let body = &model.bodies()[slot];
        Self {
            body_type: body.body_type,
            properties: body.properties,
            mass: body.mass_override,
            user_data: body.user_data,
            shapes: model.shapes().of_body(slot).collect(),
            is_enabled: body.is_enabled,
            streams_contacts: body.streams_contacts,
            group: body.group,
            expiry: body.expiry,
            reach: body.mass.is_some().then_some(body.reach),
            is_stale: body.is_stale,
            mirror: *model.mirror().body(slot),
        }
    }

    fn restored(&self) -> RestoredBody<'_> {
        let record = BodyRecord {
            body_type: self.body_type,
            properties: self.properties,
            mass_override: self.mass,
            user_data: self.user_data,
            is_enabled: self.is_enabled,
            streams_contacts: self.streams_contacts,
            group: self.group,
            expiry: self.expiry,
            mass: None,
            reach: self.reach.unwrap_or(0.0),
            is_stale: self.is_stale,
            tumbles: false,
        };
        RestoredBody { record, has_mass: self.reach.is_some(), shapes: &self.shapes, mirror: self.mirror }
    }
}

impl StoredJoint {
    fn of(record: &JointRecord) -> Self {
        let JointMirror { reported_from, tick, report, is_broken } = record.mirror;
        Self { joint: record.joint, color: record.color(), reported_from, report: (tick, report), is_broken }
    }

    fn restored(&self) -> (Joint, Option<u32>, JointMirror) {
        let Self { joint, color, reported_from, report: (tick, report), is_broken } = *self;
        (joint, color, JointMirror { reported_from, tick, report, is_broken })
    }
}

impl StoredQueue {
    fn of(model: &Model) -> Self {
        let queue = model.edit_queue();
        let transient_fields = model.fields().transient();
        Self {
            edits: queue.standing_edits(),
            dynamics: queue.dynamics().to_vec(),
            shapes: model.shapes().pending().map(|(slot, flags)| (slot, flags.without_transient())).collect(),
            ignore_lists: model
                .ignore_lists()
                .pending()
                .iter()
                .map(|(&slot, &flags)| (slot, flags.without_transient()))
                .collect(),
            joints: model
                .joints()
                .pending_writes()
                .iter()
                .map(|(&slot, &flags)| (slot, flags.without_transient()))
                .collect(),
            targets: model.joints().pending_targets().iter().copied().collect(),
            attachments: queue
                .attachments()
                .iter()
                .map(|(&body, target)| (body, target.carrier, target.point))
                .collect(),
            assembly_moves: model.assembly_moves().to_vec(),
            fields: transient_fields.iter().map(|&(_, field)| field).collect(),
            field_worlds: transient_fields.iter().map(|&(world, _)| world).collect(),
            has_sleep_requests: queue.has_sleep_requests(),
            has_expiries: queue.has_expiries(),
            removed_bodies: model.tombstones().bodies.to_vec(),
            removed_shapes: model.labels().removed.to_vec(),
            removed_joints: model.tombstones().joints.to_vec(),
        }
    }

    fn edit_queue(&self) -> EditQueue {
        let attachments =
            self.attachments.iter().map(|&(body, carrier, point)| (body, CarrierPoint { carrier, point }));
        let Self { has_sleep_requests, has_expiries, .. } = *self;
        EditQueue::restored(
            self.edits.clone(),
            self.dynamics.clone(),
            attachments.collect(),
            has_sleep_requests,
            has_expiries,
        )
    }

    /// Each transient field with its world. A file that gives no worlds has all of them in the first.
    fn transient_fields(&self) -> Vec<(u32, schema::Field)> {
        let worlds = self.field_worlds.iter().copied().chain(std::iter::repeat(0));
        worlds.zip(self.fields.iter().copied()).collect()
    }
}
