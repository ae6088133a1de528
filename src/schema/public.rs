//! The structs that users' own shaders read and write. Their layouts must never change.
//!
//! Users are given the text of `shaders/types/public.wgsl`, with its comments and functions. That file is therefore
//! written by hand, and a test holds it to these declarations.

#![allow(dead_code, reason = "the host needs only the sizes of some of these, and only a test lists them")]

use glam::Vec3;

use super::shared::shared_structs;

shared_structs! { STRUCTS:
    /// A body's pose. An empty slot is all zero.
    struct TalusTransform {
        /// The position of the body's origin, in m from the origin that the user asked for.
        position: Vec3,
        /// The `TALUS_` flags.
        flags: u32,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
    }

    /// What a user's pass is told of the tick.
    struct TalusTick {
        /// The number of body slots, or zero in an attempt at the tick that does not count.
        body_slots: u32,
        /// The low bits of the tick's number.
        number: u32,
        /// The length of the tick, in s.
        seconds: f32,
        /// The number of worlds in the batch, or zero in an attempt at the tick that does not count.
        worlds: u32,
    }

    /// A body as a user's pass sees it, in world axes.
    struct TalusBody {
        /// The position of the body's origin, in m from the origin that the user asked for.
        position: Vec3,
        /// The `TALUS_` flags.
        flags: u32,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
        /// The linear velocity of the centre of mass, in m/s.
        velocity: Vec3,
        /// The inverse of the mass, in 1/kg. It is zero unless the body is dynamic.
        inverse_mass: f32,
        /// The angular velocity, in rad/s.
        angular_velocity: Vec3,
        .._angular_velocity,
        /// The vector from `position` to the centre of mass, in m.
        center: Vec3,
        .._center,
    }

    /// What a user's pass applies to a body's centre of mass for one tick, in world axes.
    struct TalusForce {
        /// The force, in N.
        force: Vec3,
        .._force,
        /// The torque, in N m.
        torque: Vec3,
        .._torque,
    }
}
