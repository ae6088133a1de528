//! How the particles of a fabric are tied together, and how its triangles meet shapes and other sets.

use glam::Vec3;

use super::shared::{shared_constants, shared_flags, shared_structs};
use super::{ContactPlane, Subject};

pub(super) const SUBJECT: Subject =
    Subject { file: "particle", structs: STRUCTS, constants: &[FabricPlaneFlags::wgsl, constants] };

shared_constants! { constants:
    /// The most pins that a particle is tethered to.
    TETHERS = 4;
}

shared_flags! {
    /// What a `FabricPlane` is.
    struct FabricPlaneFlags as FABRIC_PLANE {
        /// The shape's body is a load on the fabric.
        LOADS,
        /// The triangle would touch the shape in this substep.
        TOUCHES,
    }
}

shared_structs! { STRUCTS:
    /// How one particle of a fabric is tied to the others and to pins. The indices count within its set.
    struct FabricVertex {
        /// The position in the fabric's shape at rest, in m.
        rest: Vec3,
        /// The area that air and fields act on, in m².
        area: f32,
        /// The index of the vertex's first link along an edge.
        first_link: u32,
        /// The index at which those end, and its links that resist bending start.
        first_bend: u32,
        /// The index at which those end, and the triangles that it is a corner of start.
        first_corner: u32,
        /// The index at which those triangles end.
        end: u32,
        /// The indices of the pins that the vertex is tethered to, followed by `NONE`.
        tether_pins: [u32; TETHERS as usize],
        /// The greatest distance from each of those pins, in m.
        tethers: [f32; TETHERS as usize],
        /// The index of the pin that holds the vertex, or `NONE`.
        pin: u32,
        .._end,
    }

    /// A link from a fabric vertex to another, or a triangle that the vertex makes with two others.
    struct FabricLink {
        /// The vertex at the other end of a link, or the second corner of a triangle.
        other: u32,
        /// The third corner of a triangle.
        third: u32,
        /// A link's length at rest, in m.
        length: f32,
        /// A link's compliance, in m/N.
        compliance: f32,
        /// A link's inverse effective mass, in 1/kg. Each of its two particles has its mass split among its links.
        response: f32,
    }

    /// A triangle of a fabric.
    struct FabricTriangle {
        /// Its corners: their indices in the set on the host, and their slots in the pool on the GPU.
        corners: [u32; 3],
        /// The index among its set's links of the record that its first corner has of it.
        strand: u32,
    }

    /// Two triangles that share an edge, or two segments of a rope, which resist a change in the angle between them.
    struct FabricHinge {
        /// The two ends of the edge and the two far corners, counted as in `FabricTriangle`. A rope has its middle
        /// particle twice in place of the edge.
        vertices: [u32; 4],
        /// The number of parts that each of those particles' masses is split into.
        splits: [f32; 4],
        /// The angle at rest, which is zero where the fabric is flat, in rad.
        rest_angle: f32,
        /// The stiffness, in N m/rad.
        stiffness: f32,
        .._end,
    }

    /// The plane of the shape that comes nearest to the inside of a triangle in a substep.
    struct FabricPlane {
        /// The plane.
        plane: ContactPlane,
        /// The barycentric coordinates of the triangle's point that is nearest to the shape.
        weights: Vec3,
        /// What the contact is.
        flags: FabricPlaneFlags,
    }

    /// A triangle of another set that a particle meets in a substep.
    struct MetTriangle {
        /// The slots of its corners.
        corners: [u32; 3],
        /// The index of its set, or `NONE` if there is no triangle.
        set_index: u32,
        /// The barycentric coordinates of its point that is nearest to the particle.
        weights: Vec3,
        /// The unit vector from there to the particle, packed as `ContactPlane::normal` is.
        normal: u32,
    }

    /// A point that holds a vertex of a fabric.
    struct Pin {
        /// The point, in m: in its body's frame, or where it is as the tick ends if it has no body.
        point: Vec3,
        /// The slot of the pin's body, or `NONE`.
        body: u32,
        /// The velocity of a pin that has no body, in m/s.
        velocity: Vec3,
        /// One while the pin holds its vertex.
        is_active: u32,
    }
}
