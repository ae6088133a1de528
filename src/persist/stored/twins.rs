//! The stored twins of what the host keeps in the GPU's own form.

use glam::{IVec3, Vec3};

use super::{kinds, marks, stored_as, twin};
use crate::schema::*;

marks! {
    /// All of a body's flags that outlast a tick, and those that an edit can carry.
    BodyMarks {
        exists: BODY_EXISTS,
        dynamic: BODY_DYNAMIC,
        kinematic: BODY_KINEMATIC,
        disabled: BODY_DISABLED,
        asleep: BODY_ASLEEP,
        aimed: BODY_AIMED,
        drowsy: BODY_READY_TO_SLEEP,
        ordered_to_sleep: BODY_SLEEP_REQUESTED,
        never_sleeps: BODY_NEVER_SLEEPS,
        hidden: BODY_HIDDEN,
        bullet: BODY_BULLET,
        frozen: BODY_FROZEN,
        known_frozen: BODY_KNOWN_FROZEN,
        dead: BODY_DEAD,
        released: BODY_RELEASED,
        jumped: BODY_JUMPED,
        has_start: BODY_HAS_START,
    }
}

marks! { ShapeChange { fresh: PROXY_FRESH, edited: PROXY_EDITED, reshaped: PROXY_RESHAPED, } }
marks! { JointChange { fresh: JOINT_FRESH, anchor_a: JOINT_ANCHORED, anchor_b: (JOINT_ANCHORED << 1), } }
marks! { FieldMarks { outside: FIELD_OUTSIDE, fades: FIELD_FADES, changed: FIELD_CHANGED, } }
marks! { ParticleChange { moved: PARTICLE_MOVED, thrown: PARTICLE_THROWN, removed: PARTICLE_REMOVED, } }
marks! { Locks { x: 1, y: 2, z: 4, rx: 8, ry: 16, rz: 32, } }

kinds! {
    FieldKind {
        Removed: FIELD_NONE,
        Explosion: FIELD_EXPLOSION,
        Attractor: FIELD_ATTRACTOR,
        Wind: FIELD_WIND,
        Kill: FIELD_KILL,
    }
}

/// For `#[serde(with)]`.
pub mod field_kind {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(kind: &u32, serializer: S) -> Result<S::Ok, S::Error> {
        super::FieldKind::from(*kind).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        super::FieldKind::deserialize(deserializer).map(Into::into)
    }
}

kinds! {
    EditKind {
        Reset: EDIT_RESET,
        Type: EDIT_TYPE,
        Dynamics: EDIT_DYNAMICS,
        Position: EDIT_POSITION,
        Rotation: EDIT_ROTATION,
        Translate: EDIT_TRANSLATE,
        Velocity: EDIT_VELOCITY,
        AngularVelocity: EDIT_SPIN,
        Target: EDIT_TARGET,
        Impulse: EDIT_IMPULSE,
        AngularImpulse: EDIT_ANGULAR_IMPULSE,
        Force: EDIT_FORCE,
        Torque: EDIT_TORQUE,
        ClearForces: EDIT_CLEAR_LOAD,
        Doom: EDIT_EXPIRE,
        Wake: EDIT_WAKE,
        Sleep: EDIT_SLEEP,
        Options: EDIT_OPTIONS,
        Anchor: EDIT_ANCHOR,
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct StoredEdit {
    body: u32,
    kind: EditKind,
    marks: BodyMarks,
    argument: u32,
    vector: [f32; 4],
    cell: IVec3,
    offset: Vec3,
}

impl From<Edit> for StoredEdit {
    fn from(edit @ Edit { body, vector, cell, offset, .. }: Edit) -> Self {
        let (kind, argument) = edit.kind_and_argument();
        let is_flags = [EDIT_RESET, EDIT_TYPE, EDIT_SLEEP, EDIT_OPTIONS].contains(&kind);
        let (flags, argument) = if is_flags { (argument, 0) } else { (0, argument) };
        Self { body, kind: kind.into(), marks: flags.into(), argument, vector, cell, offset }
    }
}

impl From<StoredEdit> for Edit {
    fn from(StoredEdit { body, kind, marks, argument, vector, cell, offset }: StoredEdit) -> Self {
        Self { body, kind: u32::from(kind) | (argument | u32::from(marks)) << EDIT_KIND_BITS, vector, cell, offset }
    }
}

stored_as!(Edit, StoredEdit);

twin! {
    StoredDynamics of Dynamics {
        center: Vec3,
        inverse_mass: f32,
        principal_axes: [f32; 4],
        inverse_moments: Vec3,
        locks: Locks,
        force: Vec3,
        torque: Vec3,
        gravity_scale: f32,
        gyroscopic: u32,
        linear_damping: f32,
        angular_damping: f32,
        max_speed: f32,
        max_spin: f32,
        reach: f32,
        sleep_speed: f32,
        spins_fast: u32,
    }
}

twin! {
    StoredField of Field {
        kind: FieldKind,
        flags: FieldMarks,
        cell: IVec3,
        offset: Vec3,
        rotation: [f32; 4],
        extent: Vec3,
        radius: f32,
        velocity: Vec3,
        strength: f32,
    }
}

twin! { StoredTrend of Trend { linear: Vec3, angular: Vec3, largest_change: f32, changed_at: f32, } }
twin! { StoredAnchor of Anchor { point: Vec3, cell: IVec3, rotation: [f32; 4], } }
twin! { StoredReport of JointReport { force: Vec3, torque: Vec3, coordinates: Vec3, } }
twin! { StoredEmitterBatch of EmitterBatch { template_particle: Particle, axis: Vec3, radius: f32, spread: f32, emitted: u32, } }
twin! { StoredParticleEdit of ParticleEdit { id: u32, flags: ParticleChange, position: Vec3, velocity: Vec3, } }

twin! {
    StoredParticle of Particle {
        id: u32,
        position: Vec3,
        velocity: Vec3,
        mass: f32,
        life: f32,
        is_settled: u32,
        user_data: [u32; 2],
    }
}

twin! {
    StoredStart of Start {
        cell: IVec3,
        offset: Vec3,
        rotation: [f32; 4],
        linear: Vec3,
        angular: Vec3,
    }
}
