//! The edits that a recording holds. Their names and fields are part of its format.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Model, Traits};
use crate::base::id::{BodyId, EmitterId, FieldId, GeometryId, GroupId, JointId, ParticlesId, ShapeId};
use crate::base::math::{Axes, Pose};
use crate::model::config::WorldConfig;
use crate::model::{Body, BodyType, Field, Joint, Region, Shape};
use crate::particles::{Emitter, Matter, Particle};
use crate::shape::{Geometry, MassOverride};

/// A call that the world accepted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    Configure(Box<WorldConfig>),
    AddGeometry(Geometry),
    RemoveGeometry(GeometryId),
    SetHeights {
        geometry: GeometryId,
        first: [u32; 2],
        rows: Vec<Vec<f32>>,
    },
    SetCells {
        geometry: GeometryId,
        first: [u32; 2],
        rows: Vec<Vec<Option<u32>>>,
    },
    AddBodies(Vec<Body>),
    RemoveBodies(Vec<BodyId>),
    Body(BodyId, BodyCommand),
    Ride {
        body: BodyId,
        carrier: BodyId,
        point: Vec3,
    },
    AddShapes(Vec<(BodyId, Shape)>),
    RemoveShapes(Vec<ShapeId>),
    SetShape(ShapeId, Box<Shape>),
    SetShapeLabels {
        shape: ShapeId,
        material_tag: u32,
        user_data: u64,
    },
    AddJoints(Vec<Joint>),
    RemoveJoint(JointId),
    SetJoint(JointId, Box<Joint>),
    SetTarget(JointId, f32),
    AddField(Field),
    SetField(FieldId, Field),
    RemoveField(FieldId),
    Explode {
        center: DVec3,
        radius: f32,
        impulse: f32,
    },
    AddGroup(String),
    SetGroupEnabled(GroupId, bool),
    SetGroupCollides(GroupId, bool),
    GiveGeometry(GroupId, GeometryId),
    RemoveGroup(GroupId),
    SetPairIgnored(BodyId, BodyId, bool),
    AddParticles(Matter),
    RemoveParticles(ParticlesId),
    Particles(ParticlesId, ParticleCommand),
    /// The edits that follow are made in this world. A tick's begin in the first.
    Within(u32),
    WorldGravity(u32, Option<Vec3>),
    Interface(std::sync::Arc<crate::model::Interface>),
    Actions(Vec<f32>),
    SaveStarts,
    Reset(Vec<u32>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Push {
    Impulse,
    AngularImpulse,
    Force,
    Torque,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BodyCommand {
    Position(DVec3),
    Rotation(Quat),
    Translate(Vec3),
    Target(Pose),
    Velocity(Axes, Vec3),
    AngularVelocity(Axes, Vec3),
    Push { kind: Push, vector: Vec3, point: Option<DVec3> },
    ClearForces,
    Traits(Traits),
    Type(BodyType),
    Mass(MassOverride),
    Bullet(bool),
    UserData(u64),
    Wake,
    Sleep,
    MaySleep(bool),
    Enabled(bool),
    Mirrored(bool),
    StreamContacts(bool),
    Group(Option<GroupId>),
    Lifetime(Option<f32>),
    AssemblyPose { pose: Pose, stops: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ParticleCommand {
    Spawn(Vec<Particle>),
    Position(u32, DVec3),
    Velocity(u32, Vec3),
    Remove(u32),
    AddEmitter(Emitter),
    SetEmitter(EmitterId, Emitter),
    RemoveEmitter(EmitterId),
    Sinks(Vec<Region>),
    /// For one tick, which the device had no room to emit in.
    PauseEmitters,
    Wind(Option<Vec3>),
    MovePin(u32, DVec3),
    ReleasePin(u32),
    Watch(ShapeId, bool),
}

/// A place in the journal, and the world that the journal had last named there.
#[cfg(feature = "scene")]
pub struct JournalMark {
    length: usize,
    world: u32,
}

impl Model {
    #[cfg(feature = "scene")]
    pub fn journal_mark(&self) -> JournalMark {
        JournalMark { length: self.journal.as_ref().map_or(0, Vec::len), world: self.journal_world }
    }

    /// Forgets the edits that were noted after a mark.
    #[cfg(feature = "scene")]
    pub fn truncate_journal(&mut self, mark: JournalMark) {
        self.journal_world = mark.world;
        if let Some(journal) = &mut self.journal {
            journal.truncate(mark.length);
        }
    }

    /// Call it once an edit is sure to be accepted.
    pub fn note(&mut self, command: impl FnOnce() -> Command) {
        if let Some(journal) = &mut self.journal {
            let is_elsewhere = std::mem::replace(&mut self.journal_world, self.selected) != self.selected;
            journal.extend(is_elsewhere.then_some(Command::Within(self.selected)).into_iter().chain([command()]));
        }
    }
}
