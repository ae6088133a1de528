//! What the transforms and the debug renderer are drawn with.

use glam::{DVec3, IVec3, Vec3};

use super::Subject;
use super::shared::{Matrix, Word, shared_flags, shared_kind, shared_structs};
use crate::base::error::Result;
use crate::base::math::Cells;

pub(super) const SUBJECT: Subject =
    Subject { file: "drawing", structs: STRUCTS, constants: &[LayerFlags::wgsl, TintKind::wgsl] };

shared_flags! {
    /// What the debug renderer draws. The public `Layers` has these bits.
    struct LayerFlags as LAYER {
        /// Shapes are drawn as lit solids.
        SOLIDS,
        /// Particles and fabrics are drawn.
        PARTICLES,
        /// The edges of shapes are drawn.
        SHAPES,
        /// The broad phase's fat boxes are drawn.
        BOXES,
        /// Contact points and normals are drawn.
        CONTACTS,
        /// The force at each contact point is drawn.
        CONTACT_FORCES,
        /// Joints and their frames are drawn.
        JOINTS,
        /// The force in each joint is drawn.
        JOINT_FORCES,
        /// Centres of mass are drawn.
        CENTERS,
        /// Particles and fabrics are drawn, and fluids too as balls.
        BEADS,
    }
}

shared_kind! {
    /// What the colour of a dynamic body tells. The public `Tint` has these codes as its values, so add kinds at the
    /// end.
    enum TintKind as TINT {
        /// The colour only tells bodies apart.
        Body,
        /// The colour tells whether the body sleeps.
        Sleep,
        /// The bodies of one island have one hue.
        Island: [needs_constraint_graph],
        /// The hue is that of the lowest solver colour among the body's contacts.
        Color: [needs_constraint_graph],
    }
    properties {
        /// Whether kernels have to go through the contacts and joints, and write each body's colour, before it is
        /// drawn.
        needs_constraint_graph,
    }
}

shared_structs! { STRUCTS:
    /// Where a body was when the solver last started on it. A frame is blended from this pose to the current one.
    struct PreviousPose {
        /// The cell of the body's origin.
        cell: IVec3,
        /// One more than the serial of the tick that stored the pose.
        next_serial: u32,
        /// The offset of the body's origin from its cell, in m.
        offset: Vec3,
        .._offset,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
    }

    /// The point that positions count from where they are given to renderers as plain vectors.
    struct Viewpoint {
        /// The point's cell.
        cell: IVec3,
        /// The width of a cell, in m.
        cell_size: f32,
        /// The point's offset from its cell, in m.
        offset: Vec3,
        .._offset,
    }

    /// The parameters of the kernel that writes a frame's transforms.
    struct Blend {
        /// The point that the positions count from.
        origin: Viewpoint,
        /// How far the frame is from the previous pose, at 0, to the current one, at 1.
        alpha: f32,
        /// The serial of the tick that the host will record next. If another is due, the GPU is held up in an earlier
        /// one.
        next_serial: u32,
        /// The host's epoch: see `Tick::epoch`.
        epoch: u32,
        /// The number of transforms to write.
        slots: u32,
        /// The number of bodies that the GPU has room for.
        known_slots: u32,
        /// The number of previous poses that the GPU has room for.
        known_previous_poses: u32,
        /// The word of the output at which the first transform starts.
        first_word: u32,
        /// The distance from one transform to the next, in words.
        stride: u32,
        /// One to write each transform as a matrix, and zero to write it as a `TalusTransform`.
        is_matrix: u32,
        /// The world of a batch to write. The bodies of the others are written as absent.
        world: u32,
        /// The number of worlds in the batch.
        worlds: u32,
        /// The length of the list of slots that gain or lose a body.
        reassigned_slots: u32,
    }

    /// The debug renderer's parameters for a frame. Positions count from the point that the camera looks at.
    struct Camera {
        /// The projection to the screen's clip space.
        to_screen: [f32; 16] as Matrix<4, 4>,
        /// The projection to the shadow map's clip space.
        to_sun: [f32; 16] as Matrix<4, 4>,
        /// The point that the camera looks at.
        origin: Viewpoint,
        /// The unit direction toward the sun.
        sun: Vec3,
        /// The width of the tiles on static shapes, in m.
        tile: f32,
        /// The camera's position, in m.
        eye: Vec3,
        /// The distance at which haze hides everything, in m.
        haze_distance: f32,
        /// The colour of the sky and the haze.
        sky: [f32; 4],
        /// The width of a texel of the shadow map, in m.
        shadow_texel: f32,
        /// What to draw.
        layers: LayerFlags,
        /// What the colours of dynamic bodies tell.
        tint: Word<TintKind>,
        /// One if static walls between the camera and what it looks at are left out.
        cuts_walls: u32,
        /// The length that a force is drawn with, in m/N.
        force_scale: f32,
        /// The length of a tick, in s.
        dt: f32,
        /// The length of a substep, in s.
        substep: f32,
        /// The separation above which a contact is drawn as speculative, in m.
        slop: f32,
        /// How far the frame is behind the end of the last tick, in s.
        lag: f32,
        /// The low bits of the last tick's number.
        tick: u32,
        /// The world of a batch to draw.
        world: u32,
        /// The number of worlds in the batch.
        worlds: u32,
    }
}

impl Viewpoint {
    /// Fails if the position is not within the world.
    pub fn at(cells: Cells, position: DVec3) -> Result<Self> {
        let (cell, offset) = cells.split(cells.check("origin", position)?);
        Ok(Self { cell, cell_size: cells.size(), offset, ..Self::default() })
    }
}
