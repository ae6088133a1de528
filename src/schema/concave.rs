//! The narrow phase's work on pairs with a concave shape, which is a mesh or a height field.

use glam::Vec3;

use super::Subject;
use super::shared::{shared_constants, shared_flags, shared_structs};

pub(super) const SUBJECT: Subject =
    Subject { file: "concave", structs: STRUCTS, constants: &[constants, ConcaveFlags::wgsl, TriangleFlags::wgsl] };

shared_constants! { constants:
    /// The triangles in a leaf of a concave shape's tree.
    LEAF_TRIANGLES = 4;
    /// The number of lists that triangle contacts are sorted into: see `ShapeKind::triangle_class`.
    TRIANGLE_CLASSES = 4;
    /// The height of the subtree that one invocation searches, which holds 1,024 triangles.
    SUBTREE_HEIGHT = 4;
    /// The most subtree tasks whose contacts one invocation merges. It has to be a power of two.
    TASKS_PER_MERGE = 16;
}

shared_flags! {
    /// A concave shape's options, which its first record in the geometry pool holds.
    struct ConcaveFlags as CONCAVE {
        /// The shape is a height field, and not a mesh.
        HEIGHT_FIELD,
        /// The shape's triangles are solid from behind too.
        TWO_SIDED,
    }
}

shared_flags! {
    /// The flag that shares `TriangleContact::triangle` with the triangle's number.
    struct TriangleFlags as TRIANGLE {
        /// The body is coming at a border of the concave shape, where no triangle lies across the edge.
        AT_BORDER = u32::BITS - 1,
    }
}

shared_structs! { STRUCTS:
    /// A subtree of a concave shape that a pair can reach, with the chain of triangle contacts that were found in it.
    struct SubtreeTask {
        /// The pair's index in the tick's list of kept pairs.
        pair: u32,
        /// The subtree's first leaf, or `NONE` if the pair reaches no subtree.
        first_leaf: u32,
        /// How many of the pair's tasks come before this one.
        ordinal: u32,
        /// The index of the pair's next subtree task, or `NONE`.
        next: u32,
        /// The index of the chain's first triangle contact, or `NONE`.
        first_triangle_contact: u32,
        /// The index of the chain's last triangle contact, or `NONE`.
        last_triangle_contact: u32,
    }

    /// Up to four points of body b, as they lie when it meets body a. They count from b's origin, in world axes.
    struct ContactPatch {
        /// The unit normal from body a to body b.
        normal: Vec3,
        /// The fraction of the tick that goes by before the bodies meet.
        time: f32,
        /// The x of each point, in m.
        xs: [f32; 4],
        /// The y of each point, in m.
        ys: [f32; 4],
        /// The z of each point, in m.
        zs: [f32; 4],
        /// Each point's separation as the tick starts, in m.
        gaps: [f32; 4],
        /// The pair's friction, rebound and rolling resistance.
        material: Vec3,
        /// The number of points.
        count: u32,
    }

    /// A convex shape's contact with one triangle, or with several that have been merged.
    struct TriangleContact {
        /// The contact's normal and points.
        contact_patch: ContactPatch,
        /// The pair's index in the tick's list of kept pairs.
        pair: u32,
        /// The triangle's place, which says where the shape stores it. Once the contact has its points, this is the
        /// number that users know the triangle by, under the `TriangleFlags`.
        triangle: u32,
        /// The index of the next triangle contact in the chain, or `NONE`.
        next: u32,
        /// The index of the triangle contact that this one is to be merged into.
        seed: u32,
        /// The cosine between this contact's normal and its seed's, less a penalty if their materials differ.
        similarity: f32,
        .._end,
    }
}
