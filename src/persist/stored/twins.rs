//! The stored twins of what the host keeps in the GPU's own form.

use glam::{IVec3, Vec3};

use super::{kinds, marks, stored_as, twin};
use crate::schema::*;

marks! {
    /// All of a body's flags that outlast a tick, and those that an edit can carry.
    BodyMarks of BodyFlags {
        exists: BodyFlags::EXISTS,
        dynamic: BodyFlags::DYNAMIC,
        kinematic: BodyFlags::KINEMATIC,
        disabled: BodyFlags::DISABLED,
        asleep: BodyFlags::ASLEEP,
        aimed: BodyFlags::HAS_TARGET,
        drowsy: BodyFlags::READY_TO_SLEEP,
        ordered_to_sleep: BodyFlags::SLEEP_REQUESTED,
        never_sleeps: BodyFlags::NEVER_SLEEPS,
        hidden: BodyFlags::HIDDEN,
        bullet: BodyFlags::BULLET,
        frozen: BodyFlags::FROZEN,
        known_frozen: BodyFlags::KNOWN_FROZEN,
        dead: BodyFlags::DEAD,
        released: BodyFlags::RELEASED,
        jumped: BodyFlags::JUMPED,
        has_start: BodyFlags::HAS_START,
    }
}

marks! { ShapeChange of ProxyFlags { fresh: ProxyFlags::FRESH, edited: ProxyFlags::EDITED, reshaped: ProxyFlags::RESHAPED, } }
marks! { JointChange of JointWriteFlags { fresh: JointWriteFlags::FRESH, anchor_a: JointWriteFlags::ANCHORED_A, anchor_b: JointWriteFlags::ANCHORED_B, } }
marks! { FieldMarks of FieldFlags { outside: FieldFlags::OUTSIDE, fades: FieldFlags::FADES, changed: FieldFlags::CHANGED, } }
marks! { ParticleChange of ParticleEditFlags { moved: ParticleEditFlags::MOVED, thrown: ParticleEditFlags::VELOCITY_SET, removed: ParticleEditFlags::REMOVED, } }
marks! { Locks of u32 { x: 1, y: 2, z: 4, rx: 8, ry: 16, rz: 32, } }

kinds! {
    StoredFieldKind of FieldKind {
        Removed: FieldKind::None,
        Explosion: FieldKind::Explosion,
        Attractor: FieldKind::Attractor,
        Wind: FieldKind::Wind,
        Kill: FieldKind::Kill,
    }
}

impl From<Word<FieldKind>> for StoredFieldKind {
    fn from(word: Word<FieldKind>) -> Self {
        word.get().into()
    }
}

impl From<StoredFieldKind> for Word<FieldKind> {
    fn from(kind: StoredFieldKind) -> Self {
        FieldKind::from(kind).into()
    }
}

/// For `#[serde(with)]`.
pub mod field_kind {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::schema::FieldKind;

    pub fn serialize<S: Serializer>(kind: &FieldKind, serializer: S) -> Result<S::Ok, S::Error> {
        super::StoredFieldKind::from(*kind).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FieldKind, D::Error> {
        super::StoredFieldKind::deserialize(deserializer).map(Into::into)
    }
}

kinds! {
    StoredEditKind of EditKind {
        Reset: EditKind::Reset,
        Type: EditKind::Type,
        Dynamics: EditKind::Dynamics,
        Position: EditKind::Position,
        Rotation: EditKind::Rotation,
        Translate: EditKind::Translate,
        Velocity: EditKind::Velocity,
        AngularVelocity: EditKind::Spin,
        Target: EditKind::Target,
        Impulse: EditKind::Impulse,
        AngularImpulse: EditKind::AngularImpulse,
        Force: EditKind::Force,
        Torque: EditKind::Torque,
        ClearForces: EditKind::ClearLoad,
        Doom: EditKind::Expire,
        Wake: EditKind::Wake,
        Sleep: EditKind::Sleep,
        Options: EditKind::Options,
        Anchor: EditKind::Anchor,
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct StoredEdit {
    body: u32,
    kind: StoredEditKind,
    marks: BodyMarks,
    argument: u32,
    vector: [f32; 4],
    cell: IVec3,
    offset: Vec3,
}

impl From<Edit> for StoredEdit {
    fn from(edit @ Edit { body, vector, cell, offset, .. }: Edit) -> Self {
        let kind = edit.kind();
        let (flags, argument) = if kind.carries_flags() { (edit.argument(), 0) } else { (0, edit.argument()) };
        Self {
            body,
            kind: kind.into(),
            marks: BodyFlags::from_bits_retain(flags).into(),
            argument,
            vector,
            cell,
            offset,
        }
    }
}

impl From<StoredEdit> for Edit {
    fn from(StoredEdit { body, kind, marks, argument, vector, cell, offset }: StoredEdit) -> Self {
        Self { body, kind: Self::pack(kind.into(), argument | BodyFlags::from(marks).bits()), vector, cell, offset }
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
        kind: StoredFieldKind,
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
