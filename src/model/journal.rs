//! The edits that a recording holds. The names of the commands and of their fields are part of its file format.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{BodyProperties, Model};
use crate::base::id::{BodyId, EmitterId, FieldId, GeometryId, GroupId, JointId, ParticlesId, ShapeId};
use crate::base::math::{Axes, Pose};
use crate::model::config::WorldConfig;
use crate::model::{AntiRollBar, Body, BodyType, Explosion, Field, Joint, Region, Shape};
use crate::particles::{Emitter, Matter, Particle};
use crate::shape::{Fracture, Geometry, MassOverride};

/// A call that the world accepted. Most commands are named for the method of `World` that they repeat.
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
    /// A character has aimed its body at a point of the body that it stands on.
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
    /// The commands that follow are for this world of a batch. Each tick's commands begin in the first world.
    Within(u32),
    WorldGravity(u32, Option<Vec3>),
    Interface(std::sync::Arc<crate::model::Interface>),
    Actions(Vec<f32>),
    SaveStarts,
    Reset(Vec<u32>),
    AddFracture(Fracture),
    Detonate(Explosion),
    /// A character with a mass has been made, or given new orders.
    Walk(BodyId, Box<crate::schema::Walker>),
    AddAntiRollBar(AntiRollBar),
    AddUnnamedGroup,
}

/// The kinds of impulse and force that can be applied to a body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Push {
    Impulse,
    AngularImpulse,
    Force,
    Torque,
}

/// A call of a method of `BodyMut`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BodyCommand {
    Position(DVec3),
    Rotation(Quat),
    Translate(Vec3),
    Target(Pose),
    Velocity(Axes, Vec3),
    AngularVelocity(Axes, Vec3),
    Push {
        kind: Push,
        vector: Vec3,
        point: Option<DVec3>,
    },
    ClearForces,
    #[serde(rename = "Traits")]
    Properties(BodyProperties),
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
    AssemblyPose {
        pose: Pose,
        stops: bool,
    },
    AddVelocity(Vec3),
    AddAngularVelocity(Vec3),
}

/// A call of a method of `ParticlesMut`.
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
    /// The set's emitters were paused for one tick, because the device had no room for more particles.
    PauseEmitters,
    Wind(Option<Vec3>),
    MovePin(u32, DVec3),
    ReleasePin(u32),
    Watch(ShapeId, bool),
    Translate(DVec3),
    Rotate(Quat, DVec3),
    Reset,
    AllowBirths(Particle, u32),
}

/// The commands of the next tick, while a recording is being made.
#[derive(Default)]
pub struct Journal {
    /// This is `None` while no recording is being made.
    commands: Option<Vec<Command>>,
    /// The world that the commands have selected so far. Each tick starts in the first.
    world: u32,
}

/// A place in the journal to go back to.
#[cfg(feature = "scene")]
pub struct JournalMark {
    length: usize,
    world: u32,
}

impl Journal {
    /// Takes the commands of the tick that has just been recorded, and starts the next tick.
    pub fn close_tick(&mut self) -> Vec<Command> {
        self.world = 0;
        self.commands.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Drops the commands that have been noted for the next tick.
    pub fn discard_tick(&mut self) {
        self.close_tick();
    }
}

impl Model {
    pub fn start_journal(&mut self) {
        self.journal = Journal { commands: Some(Vec::new()), world: 0 };
    }

    pub fn stop_journal(&mut self) {
        self.journal = Journal::default();
    }

    pub fn is_journaling(&self) -> bool {
        self.journal.commands.is_some()
    }

    /// Adds an edit to the journal, if a recording is being made. Call it once the edit is sure to be accepted.
    pub fn note(&mut self, command: impl FnOnce() -> Command) {
        let Some(commands) = &mut self.journal.commands else { return };
        if self.journal.world != self.selected_world {
            self.journal.world = self.selected_world;
            commands.push(Command::Within(self.selected_world));
        }
        commands.push(command());
    }

    #[cfg(feature = "scene")]
    pub fn journal_mark(&self) -> JournalMark {
        JournalMark { length: self.journal.commands.as_ref().map_or(0, Vec::len), world: self.journal.world }
    }

    /// Forgets the edits that were noted after a mark.
    #[cfg(feature = "scene")]
    pub fn truncate_journal(&mut self, mark: JournalMark) {
        self.journal.world = mark.world;
        if let Some(commands) = &mut self.journal.commands {
            commands.truncate(mark.length);
        }
    }
}
