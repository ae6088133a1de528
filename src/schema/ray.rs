//! Rays that the GPU casts, and the tolerances that it shares with the host's ray casts.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{shared_constants, shared_structs};

pub(super) const SUBJECT: Subject = Subject { file: "gameplay", structs: STRUCTS, constants: &[constants] };

shared_constants! { constants:
    /// A ray hits a shape if it enters a skin that covers rounding. The skin's thickness is the size of the coordinates
    /// involved divided by this, which is about 4 units in the last place of an `f32`.
    RAY_SKIN_PARTS = 2_000_000;
    /// A ray runs along a plane if its slope to the plane is under one in this many.
    RAY_GRAZING_PARTS = 100_000;
    /// A ray is a tangent of a curved surface if its slope to the surface is under one in this many.
    RAY_TANGENT_PARTS = 100;
    /// The most steps of Newton's method along a ray. Toward a tangent point, each step only halves the distance.
    RAY_ROUNDS = 32;
}

shared_structs! { STRUCTS:
    /// A ray to cast.
    struct Ray {
        /// The cell of the ray's origin.
        cell: IVec3,
        /// The collision categories that the ray can hit, as bits.
        mask: u32,
        /// The offset of the ray's origin from its cell, in m.
        offset: Vec3,
        /// The slot of a body that the ray passes through, or `NONE`.
        excluded: u32,
        /// The unit direction, in world axes.
        direction: Vec3,
        /// The ray's length, in m.
        reach: f32,
        /// The world of a batch that the ray is cast in.
        world: u32,
        .._end,
    }
}
