//! What the surface of a fluid is drawn and meshed with.

use glam::Vec3;

use super::Subject;
use super::shared::{Array, Atomic, Matrix, shared_structs};

pub(super) const SUBJECT: Subject = Subject { file: "surface", structs: STRUCTS, constants: &[] };

shared_structs! { STRUCTS:
    /// The rays of a camera's pixels. A depth is a distance from the eye along `forward`.
    struct Lens {
        /// The inverse of `Camera::to_screen`.
        from_screen: [f32; 16] as Matrix<4, 4>,
        /// The map from a point of the screen, as (x, y, 1, 0) in clip space, to where its ray has a depth of zero.
        ray_origins: [f32; 16] as Matrix<4, 4>,
        /// The map from such a point to the step along its ray that adds one to the depth.
        ray_steps: [f32; 16] as Matrix<4, 4>,
        /// The unit direction that the camera faces.
        forward: Vec3,
        /// The world's `length_unit`, which scales the colour and the ripples of water.
        length_unit: f32,
        /// The size of the image, in pixels.
        size: [f32; 2],
        /// The time of the frame, in s. It starts again from zero now and then.
        time: f32,
        /// The number of lakes.
        lakes: u32,
    }

    /// A water field in one frame. Its waves have one component each of the vectors that describe them.
    struct Lake {
        /// The rotation from the box's frame to world axes.
        rotation: [f32; 4],
        /// The box's centre, in m.
        center: Vec3,
        /// How far the surface can rise over the box, in m.
        highest_crest: f32,
        /// Half the size of the box, in m.
        extent: Vec3,
        .._extent,
        /// The waves' amplitudes, in m.
        amplitudes: [f32; 4],
        /// The angles that they advance by along the box's x, in rad/m.
        along_x: [f32; 4],
        /// The same along its z.
        along_z: [f32; 4],
        /// Their angles at the point that the camera looks at, in rad.
        angles: [f32; 4],
    }

    /// A node of the grid that a fluid's mesh is cut from, in a hash table.
    struct MeshNode {
        /// One more than 27 times the index of a particle near the node, plus which of its 27 nodes this is. It is zero
        /// for an empty entry.
        claim: Atomic,
        /// The fluid's density there, in fixed point, with each particle counted once and then with its own weight.
        densities: [Atomic; 2],
    }

    /// What meshing a fluid has counted.
    struct MeshCounts {
        /// The entries of the table that are in use.
        nodes: Atomic,
        /// One if a node has found no room in the table.
        has_overflowed: Atomic,
        /// The quads of the surface.
        quads: Atomic,
        /// The quads that have been written.
        written: Atomic,
    }

    /// A vertex of a fluid's mesh. Renderers read these, so the layout must not change.
    struct MeshVertex {
        /// The position from the set's origin, in m.
        position: Vec3 as Array<f32, 3>,
        /// The outward unit normal.
        normal: Vec3 as Array<f32, 3>,
    }
}
