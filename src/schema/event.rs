//! What a tick reports about contacts: begins and ends, hits, and streamed points and forces.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_flags, shared_structs};

pub(super) const SUBJECT: Subject =
    Subject { file: "gameplay", structs: STRUCTS, constants: &[constants, TouchFlags::wgsl] };

shared_constants! { constants:
    /// The sorted runs that one pass of the events' sort merges into one. It has to be a power of two.
    SORT_WAYS = 16;
}

shared_flags! {
    /// What has happened to a pair, and what sort of pair it is.
    struct TouchFlags as TOUCH {
        /// The shapes have begun to touch.
        BEGIN,
        /// The shapes have ceased to touch.
        END,
        /// The pair's contacts are no longer streamed.
        UNSTREAMED,
        /// One of the shapes is a sensor.
        SENSOR,
        /// The sensor is the second shape.
        SECOND,
    }
}

shared_structs! { STRUCTS:
    /// A change in whether two shapes touch.
    struct Touch {
        /// The slot of the pair's first shape.
        a: u32,
        /// The slot of the pair's second shape.
        b: u32,
        /// What has changed.
        flags: TouchFlags,
    }

    /// An impact of two shapes.
    struct Hit {
        /// The cell of the point of impact.
        cell: IVec3,
        /// The slot of shape a.
        a: u32,
        /// The offset of the point of impact from its cell, in m.
        offset: Vec3,
        /// The slot of shape b.
        b: u32,
        /// The unit normal from a to b, in world axes.
        normal: Vec3,
        /// The speed at which the shapes closed, in m/s.
        speed: f32,
        /// The normal impulse summed over the tick, in N s.
        impulse: f32,
        /// The number of the concave shape's triangle, or `NONE`.
        triangle: u32,
        .._end,
    }

    /// The state of the radix selection that picks a tick's strongest hits.
    struct Selection {
        /// The key of the weakest hit to keep, with only the bytes that have been chosen so far.
        weakest: [u32; 3],
        /// How many hits are still to be taken from those whose keys match the chosen bytes.
        wanted: u32,
        /// How many of the matching keys have each value in their next byte.
        histogram: [Atomic; 256],
    }

    /// A streamed contact, in world axes. Its forces act on shape b, and are means over the tick.
    struct ContactReport {
        /// The cell of the middle of the contact patch.
        cell: IVec3,
        /// The slot of shape a.
        a: u32,
        /// The offset of the middle of the contact patch from its cell, in m.
        offset: Vec3,
        /// The slot of shape b.
        b: u32,
        /// The unit normal from a to b.
        normal: Vec3,
        /// The number of points.
        points: u32,
        /// The force of friction, in N.
        friction: Vec3,
        /// The number of the concave shape's triangle, or `NONE`.
        triangle: u32,
        /// The x of each point from the middle, in m.
        xs: [f32; 4],
        /// The y of each point from the middle, in m.
        ys: [f32; 4],
        /// The z of each point from the middle, in m.
        zs: [f32; 4],
        /// The force along the normal at each point, in N.
        forces: [f32; 4],
    }
}
