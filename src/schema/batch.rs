use glam::{IVec3, Vec3};

use super::{shared_constants, shared_structs};

shared_constants! {
    batch_wgsl:
    CHANNEL_NONE = 0;
    CHANNEL_MOTOR = 1;
    CHANNEL_FORCE = 2;
    CHANNEL_TORQUE = 3;
    CHANNEL_POSE = 4;
    CHANNEL_VELOCITY = 5;
    CHANNEL_COORDINATE = 6;
    CHANNEL_CONTACT = 7;
    CHANNEL_RAY = 8;
}

shared_structs! {
    BATCH_LAYOUTS:

    /// An action or an observation.
    struct Channel {
        kind: u32,
        /// Of its body or joint in the first world.
        slot: u32,
        /// Where its numbers start among a world's, and how many a world has.
        first: u32,
        stride: u32,
        /// Of a ray, in its body's frame.
        origin: Vec3,
        reach: f32,
        direction: Vec3,
        _direction: u32,
    }

    /// What a body is reset to.
    struct Start {
        cell: IVec3,
        _cell: u32,
        offset: Vec3,
        _offset: u32,
        rotation: [f32; 4],
        linear: Vec3,
        _linear: u32,
        angular: Vec3,
        _angular: u32,
    }
}
