//! Batches of worlds that step together, with their actions, observations and resets.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Word, shared_constants, shared_kind, shared_structs};
use super::stored::stored_record;

pub(super) const SUBJECT: Subject =
    Subject { file: "batch", structs: STRUCTS, constants: &[constants, ChannelKind::wgsl] };

shared_constants! { constants:
    /// The bits that a world's number takes.
    WORLD_BITS = 14;
    /// The most worlds in a batch.
    MAX_WORLDS = 1 << WORLD_BITS;
}

shared_kind! {
    /// What a channel's numbers mean.
    enum ChannelKind as CHANNEL {
        /// The channel is empty.
        None,
        /// An action that sets the target of a joint's first axis.
        Motor,
        /// An action that applies a force to a body.
        Force,
        /// An action that applies a torque to a body.
        Torque,
        /// An observation of a body's position and rotation.
        Pose,
        /// An observation of a body's linear and angular velocity.
        Velocity,
        /// An observation of a joint's first coordinate.
        Coordinate,
        /// An observation of whether any contact presses on a body.
        Contact,
        /// An observation of the distance that a ray from a body travels.
        Ray,
    }
}

shared_structs! { STRUCTS:
    /// One action or observation, which every world of a batch has.
    struct Channel {
        /// What the channel's numbers mean.
        kind: Word<ChannelKind>,
        /// The slot of the channel's body or joint in the first world.
        slot: u32,
        /// The index of the channel's first number among those of one world.
        first: u32,
        /// How many numbers one world has in all its channels.
        stride: u32,
        /// A ray's origin, in m and its body's frame.
        origin: Vec3,
        /// A ray's length, in m.
        reach: f32,
        /// A ray's unit direction, in its body's frame.
        direction: Vec3,
        .._direction,
    }

    /// The state that a reset puts a body back to.
    struct Start {
        /// The cell of the body's origin.
        cell: IVec3,
        .._cell,
        /// The offset of the body's origin from its cell, in m.
        offset: Vec3,
        .._offset,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
        /// The linear velocity of the centre of mass, in m/s.
        linear: Vec3,
        .._linear,
        /// The angular velocity, in rad/s.
        angular: Vec3,
        .._angular,
    }
}

stored_record! {
    Start {
        "cell" => cell: IVec3,
        "offset" => offset: Vec3,
        "rotation" => rotation: [f32; 4],
        "linear" => linear: Vec3,
        "angular" => angular: Vec3,
    }
    derived { _cell, _offset, _linear, _angular }
}
