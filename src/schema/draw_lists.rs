//! What the kernels that make draw lists read.

use glam::Vec3;

use super::Subject;
use super::shared::shared_structs;

pub(super) const SUBJECT: Subject = Subject { file: "draw_lists", structs: STRUCTS, constants: &[] };

shared_structs! { STRUCTS:
    /// What the draw lists know of a shape slot. It is all zero if the slot is empty or its shape is not drawn.
    struct DrawnShape {
        /// The origin of the shape's geometry, in m and the body's frame.
        position: Vec3,
        /// The slot of the shape's body.
        body: u32,
        /// The rotation from the shape's frame to its body's.
        rotation: [f32; 4],
        /// The factors on the geometry's own coordinates.
        scale: Vec3,
        /// One more than the number of the shape's mesh.
        mesh_plus_one: u32,
        /// The centre of the box round the scaled geometry, in m and the shape's frame.
        center: Vec3,
        /// A number that tells the shape from the others that have had its slot.
        stamp: u32,
        /// Half the size of that box, in m.
        half_size: Vec3,
        .._half_size,
        /// The user's own 64 bits for the shape.
        user_data: [u32; 2],
        /// The user's own 64 bits for its body.
        body_user_data: [u32; 2],
    }

    /// One of the user's meshes, and the room of its list.
    struct DrawnMesh {
        /// The number of indices to draw.
        index_count: u32,
        /// The place of the first index.
        first_index: u32,
        /// The bits of the signed number that is added to each index.
        base_vertex: u32,
        /// How far the mesh reaches beyond its shape's box, in m.
        margin: f32,
        /// The place at which the mesh's list starts, among the lists of one frustum.
        first_entry: u32,
        /// The number of shapes that have the mesh.
        room: u32,
    }

    /// A frustum, as planes that face inward.
    struct CullingPlanes {
        /// Each plane's unit normal, and its signed distance to the origin in m. An unused plane is all zero.
        planes: [[f32; 4]; 6],
        /// The world of a batch whose shapes are listed, or `NONE` for all worlds.
        world: u32,
        .._end,
    }

    /// The parameters of one update of the draw lists.
    struct Culling {
        /// The vector from the last update's origin to this one's, in m.
        origin_shift: Vec3,
        /// The number of shape slots.
        shape_slots: u32,
        /// The number of meshes, and so of lists for each frustum.
        meshes: u32,
        /// The number of frusta.
        frusta: u32,
        /// The number of entries that all the lists of one frustum have room for.
        entries: u32,
        /// The number of worlds in the batch.
        worlds: u32,
    }
}
