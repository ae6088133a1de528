use glam::{DVec3, IVec3, Vec3};

use super::{shared_constants, shared_structs};
use crate::base::math::Cells;

shared_constants! {
    drawing_wgsl:
    LAYER_SOLIDS = 1;
    LAYER_PARTICLES = 2;
    LAYER_SHAPES = 4;
    LAYER_BOXES = 8;
    LAYER_CONTACTS = 16;
    LAYER_CONTACT_FORCES = 32;
    LAYER_JOINTS = 64;
    LAYER_JOINT_FORCES = 128;
    LAYER_CENTERS = 256;

    TINT_BODY = 0;
    TINT_SLEEP = 1;
    TINT_ISLAND = 2;
    TINT_COLOR = 3;
}

impl Viewpoint {
    pub fn at(cells: Cells, position: DVec3) -> crate::base::error::Result<Self> {
        let (cell, offset) = cells.split(cells.check("origin", position)?);
        Ok(Self { cell, cell_size: cells.size(), offset, _offset: 0 })
    }
}

shared_structs! {
    DRAWING_LAYOUTS:

    /// Where a body was as the solver last started on it.
    struct Trail {
        cell: IVec3,
        /// One more than that tick's.
        next_serial: u32,
        offset: Vec3,
        _offset: u32,
        rotation: [f32; 4],
    }

    /// What plain positions count from.
    struct Viewpoint {
        cell: IVec3,
        cell_size: f32,
        offset: Vec3,
        _offset: u32,
    }

    /// An order for transforms.
    struct Blend {
        origin: Viewpoint,
        alpha: f32,
        /// As the host has them. If the GPU differs, it is in the middle of an earlier tick.
        next_serial: u32,
        epoch: u32,
        slots: u32,
        /// The bodies, and the trails, that the GPU has room for.
        known_slots: u32,
        known_trails: u32,
        first_word: u32,
        /// In words.
        stride: u32,
        is_matrix: u32,
        /// A body is left out unless its slot leaves `world` when divided by `worlds`.
        world: u32,
        worlds: u32,
        /// The length of the list of slots that change hands: see shaders/transforms/write.wgsl.
        handovers: u32,
    }

    /// Positions count from the point that it looks at.
    struct Camera {
        to_screen: [f32; 16],
        to_sun: [f32; 16],
        origin: Viewpoint,
        sun: Vec3,
        /// The width of the tiles on static shapes.
        tile: f32,
        eye: Vec3,
        haze_distance: f32,
        sky: [f32; 4],
        /// The width of a shadow texel in metres.
        shadow_texel: f32,
        layers: u32,
        tint: u32,
        cuts_walls: u32,
        force_scale: f32,
        dt: f32,
        substep: f32,
        slop: f32,
        /// In seconds: how far the frame is behind the last tick's end.
        lag: f32,
        tick: u32,
        world: u32,
        worlds: u32,
    }

    /// These four are offered to users, in shaders/types/public.wgsl.
    struct TalusTransform {
        position: Vec3,
        flags: u32,
        rotation: [f32; 4],
    }

    struct TalusTick {
        body_slots: u32,
        number: u32,
        seconds: f32,
        worlds: u32,
    }

    struct TalusBody {
        position: Vec3,
        flags: u32,
        rotation: [f32; 4],
        velocity: Vec3,
        inverse_mass: f32,
        angular_velocity: Vec3,
        _angular_velocity: u32,
        center: Vec3,
        _center: u32,
    }

    struct TalusForce {
        force: Vec3,
        _force: u32,
        torque: Vec3,
        _torque: u32,
    }
}
