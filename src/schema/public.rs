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

    /// A particle as a user's pass sees it. It has the layout of `Particle`.
    struct TalusParticle {
        /// The position, in m from the set's origin.
        position: Vec3,
        /// The mass, in kg.
        mass: f32,
        /// The velocity, in m/s.
        velocity: Vec3,
        /// The time that the particle has left, in s.
        life: f32,
        /// The particle's id.
        id: u32,
        /// This is Talus's own.
        reserved: u32,
        /// The user's own 64 bits.
        user_data: [u32; 2],
    }

    /// What a user's pass over a set of particles is told of the tick.
    struct TalusParticleTick {
        /// The number of particles, or zero in an attempt at the tick that does not count.
        particles: u32,
        /// The number of births that there is room for, or zero likewise.
        births: u32,
        /// The low bits of the tick's number.
        number: u32,
        /// The length of the tick, in s.
        seconds: f32,
    }

    /// What a user's pass does to a particle.
    struct TalusParticleChange {
        /// The force for one tick, in N.
        force: Vec3,
        /// One to remove the particle.
        is_removed: u32,
    }

    /// A particle that a user's pass makes.
    struct TalusBirth {
        /// The position, in m from the set's origin.
        position: Vec3,
        /// One to make the particle.
        is_born: u32,
        /// The velocity, in m/s.
        velocity: Vec3,
        /// The lifetime in s, or zero for that of the template.
        life: f32,
        /// The user's own 64 bits.
        user_data: [u32; 2],
        .._end,
    }

    /// A shape in the draw lists.
    struct TalusInstance {
        /// The position of the geometry's origin, in m from the origin that the user asked for.
        position: Vec3,
        /// The `TALUS_` flags of the shape's body.
        flags: u32,
        /// The rotation from the geometry's frame to world axes.
        rotation: [f32; 4],
        /// The factors on the geometry's own coordinates.
        scale: Vec3,
        /// The slot of the shape's body.
        body: u32,
        /// The position in the last update, in m from that update's origin.
        previous_position: Vec3,
        /// The shape's `DrawnShape::stamp`.
        reserved: u32,
        /// The rotation in the last update.
        previous_rotation: [f32; 4],
        /// The user's own 64 bits for the shape.
        user_data: [u32; 2],
        /// The user's own 64 bits for its body.
        body_user_data: [u32; 2],
    }

    /// What a user's pass after a tick is told of it.
    struct TalusEvents {
        /// The number of hits, or zero in an attempt at the tick that does not count.
        hits: u32,
        /// The number of contacts, or zero likewise.
        contacts: u32,
        /// The low bits of the tick's number.
        number: u32,
        /// One, or zero likewise.
        takes_effect: u32,
    }

    /// A hit as a user's pass sees it.
    struct TalusHit {
        /// The point of impact, in m from the origin that the user asked for.
        point: Vec3,
        /// The speed at which the shapes closed, in m/s.
        speed: f32,
        /// The unit normal from the first shape to the second.
        normal: Vec3,
        /// The normal impulse summed over the tick, in N s.
        impulse: f32,
        /// The slots of the shapes, in ascending order.
        shapes: [u32; 2],
        /// The slots of their bodies.
        bodies: [u32; 2],
        /// The number of the concave shape's triangle, or `NONE`.
        triangle: u32,
        .._end,
    }

    /// A streamed contact as a user's pass sees it.
    struct TalusContact {
        /// The mean of the points, in m from the origin that the user asked for.
        center: Vec3,
        /// The number of points.
        point_count: u32,
        /// The unit normal from the first shape to the second.
        normal: Vec3,
        /// The sum of the points' forces, in N.
        force: f32,
        /// The force of friction on the second shape, in N.
        friction: Vec3,
        /// The number of the concave shape's triangle, or `NONE`.
        triangle: u32,
        /// The slots of the shapes, in ascending order.
        shapes: [u32; 2],
        /// The slots of their bodies.
        bodies: [u32; 2],
        /// Each point's position in m, and its force along the normal in N.
        points: [[f32; 4]; 4],
    }

    /// A ray in a user's buffer, for `World::cast_rays_from_buffer`.
    struct TalusRay {
        /// Where the ray starts, in m from the origin that the user gave.
        position: Vec3,
        /// The ray's length, in m.
        reach: f32,
        /// The direction in world axes, of any length.
        direction: Vec3,
        .._end,
    }

    /// A ray's nearest hit. Users read this from `RayBatch::buffer`.
    struct TalusRayHit {
        /// The surface's unit normal in world axes, or zero for a miss.
        normal: Vec3,
        /// The distance to the hit, or the ray's length for a miss, in m.
        distance: f32,
        /// The slot of the shape, or `NONE` for a miss.
        shape: u32,
        /// The slot of the shape's body, or `NONE` for a miss.
        body: u32,
        /// The number of a concave shape's triangle, or `NONE`.
        triangle: u32,
        .._end,
    }
}
