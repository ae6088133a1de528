//! Edits: the changes to bodies that the host uploads, and that the GPU applies in order as a tick starts.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shared::{shared_constants, shared_kind, shared_structs};
use super::{BodyFlags, Subject};

pub(super) const SUBJECT: Subject = Subject { file: "body", structs: STRUCTS, constants: &[constants, EditKind::wgsl] };

shared_constants! { constants:
    /// The low bits of `Edit::kind` that hold the kind. The argument has the rest.
    EDIT_KIND_BITS = 5;
    /// The argument of an impulse or a force that acts at the edit's position, and not at the centre of mass.
    EDIT_AT_POINT = 1;
}

const _: () = assert!(EditKind::ALL.len() <= 1 << EDIT_KIND_BITS, "every kind fits under the argument");
/// The flags that only the GPU sets, and that no edit carries.
const GPU_FLAGS: u32 = BodyFlags::OWN_MASS.bits()
    | BodyFlags::FRACTURED.bits()
    | BodyFlags::DEBRIS.bits()
    | BodyFlags::STUCK.bits()
    | BodyFlags::ON_PARTICLES.bits();
const _: () = assert!(
    (BodyFlags::all().bits() & !GPU_FLAGS).leading_zeros() >= EDIT_KIND_BITS,
    "all of a body's other flags fit in an edit's argument"
);

shared_kind! {
    /// What an edit does to its body.
    #[derive(Serialize, Deserialize)]
    enum EditKind as EDIT {
        /// Clears the slot, then sets the pose. The argument is the new body's flags.
        Reset: [wakes_body, carries_flags],
        /// Makes the body static, kinematic, dynamic or disabled. The argument is the flag for that.
        Type: [wakes_body, carries_flags],
        /// Replaces the body's `Dynamics`. The argument is an index into those that the tick uploads.
        Dynamics: [wakes_body],
        /// Puts the body's origin at the edit's position.
        Position: [wakes_body],
        /// Sets the body's rotation.
        Rotation: [wakes_body],
        /// Moves the body by a vector.
        Translate: [wakes_body],
        /// Sets the linear velocity. The argument has a bit for each axis to set.
        Velocity: [wakes_body],
        /// Sets the angular velocity. The argument has a bit for each axis to set.
        #[serde(rename = "AngularVelocity")]
        Spin: [wakes_body],
        /// Gives the body the velocities that take it to the edit's pose in this tick.
        Target: [wakes_body],
        /// Applies an impulse. The argument is zero or `EDIT_AT_POINT`.
        Impulse: [wakes_body],
        /// Applies an angular impulse.
        AngularImpulse: [wakes_body],
        /// Adds a force to the tick's `Load`. The argument is zero or `EDIT_AT_POINT`.
        Force: [wakes_body],
        /// Adds a torque to the tick's `Load`.
        Torque: [wakes_body],
        /// Clears the tick's `Load`.
        #[serde(rename = "ClearForces")]
        ClearLoad: [wakes_body],
        /// Ends the body's lifetime.
        #[serde(rename = "Doom")]
        Expire: [wakes_body],
        /// Only wakes the body. An argument above zero numbers a round of assembly moves, which runs after the body's
        /// earlier edits and before this one.
        Wake: [wakes_body],
        /// Asks the body to sleep. The argument is the flags of the request.
        Sleep: [carries_flags],
        /// Replaces the flags `HIDDEN`, `NEVER_SLEEPS` and `BULLET` with those of the argument.
        Options: [carries_flags],
        /// Converts a frame in the world to one in the body, and stores that as a joint's anchor. The argument is the
        /// anchor's index, with two to a joint.
        Anchor,
        /// Adds to the linear velocity.
        AddVelocity: [wakes_body],
        /// Adds to the angular velocity.
        AddAngularVelocity: [wakes_body],
    }
    properties {
        /// Whether the edit wakes its body's island, and cancels an earlier request to sleep.
        wakes_body,
        /// Whether the edit's argument is a `BodyFlags`.
        carries_flags,
    }
}

shared_structs! { STRUCTS:
    /// One change to a body. Each kind uses only the fields that it needs.
    struct Edit {
        /// A rotation, or a vector in world axes and in the unit of what the edit sets or applies.
        vector: [f32; 4],
        /// The cell of the edit's position.
        cell: IVec3,
        /// The body's slot.
        body: u32,
        /// The offset of the edit's position from its cell, in m.
        offset: Vec3,
        /// The `EditKind` in the low `EDIT_KIND_BITS`, and its argument above them.
        kind: u32,
    }
}

impl Edit {
    /// The value of the field `kind` for a kind and its argument.
    pub fn pack(kind: EditKind, argument: u32) -> u32 {
        kind.code() | argument << EDIT_KIND_BITS
    }

    pub fn kind(&self) -> EditKind {
        EditKind::from_code(self.kind % (1 << EDIT_KIND_BITS))
    }

    pub fn argument(&self) -> u32 {
        self.kind >> EDIT_KIND_BITS
    }
}

/// An edit as a file holds it, with its kind unpacked and any flags by name.
#[derive(Serialize, Deserialize)]
struct StoredEdit {
    body: u32,
    kind: EditKind,
    /// The argument, for a kind that carries flags.
    #[serde(rename = "marks")]
    flags: BodyFlags,
    /// The argument, for any other kind.
    argument: u32,
    vector: [f32; 4],
    cell: IVec3,
    offset: Vec3,
}

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { vector, cell, body, offset, kind: _ } = *self;
        let kind = self.kind();
        let mut stored = StoredEdit { body, kind, flags: BodyFlags::empty(), argument: 0, vector, cell, offset };
        if kind.carries_flags() {
            stored.flags = BodyFlags::from_bits_retain(self.argument());
        } else {
            stored.argument = self.argument();
        }
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Edit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredEdit { body, kind, flags, argument, vector, cell, offset } = StoredEdit::deserialize(deserializer)?;
        Ok(Self { vector, cell, body, offset, kind: Self::pack(kind, argument | flags.bits()) })
    }
}
