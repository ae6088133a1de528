use glam::Vec3;

use super::shared_structs;

shared_structs! { LEVEL_LAYOUTS:
    /// A subtree of a level that a pair can reach, with its chain of facets.
    struct Part {
        pair: u32,
        /// `NONE` if the pair reaches none.
        first_leaf: u32,
        /// The pair's next part.
        next: u32,
        first_triangle_contact: u32,
        last_triangle_contact: u32,
    }

    /// Up to four points of body b, from its origin and in world axes, as they lie when it meets body a.
    struct ContactPatch {
        normal: Vec3,
        /// The part of the tick that has gone by then.
        time: f32,
        xs: [f32; 4],
        ys: [f32; 4],
        zs: [f32; 4],
        /// Their separations as the tick starts.
        gaps: [f32; 4],
        /// The pair's friction, restitution and rolling resistance.
        material: Vec3,
        count: u32,
    }

    /// What a pair has of one triangle, or of several that have been merged.
    struct TriangleContact {
        imprint: ContactPatch,
        pair: u32,
        /// Its place in the level, and once it has its imprint, its number.
        triangle: u32,
        next: u32,
        /// The facet that it is to be merged into, and the cosine between their normals.
        seed: u32,
        likeness: f32,
        _end: [u32; 3],
    }
}
