use glam::{IVec3, Vec3};

use super::shared_structs;

shared_structs! { GAMEPLAY_LAYOUTS:
    /// A change in how two shapes stand to each other.
    struct Touch {
        a: u32,
        b: u32,
        event_queue: u32,
    }

    /// An impact of two shapes, with the normal from a to b.
    struct Hit {
        cell: IVec3,
        a: u32,
        offset: Vec3,
        b: u32,
        normal: Vec3,
        speed: f32,
        impulse: f32,
        triangle: u32,
        _end: [u32; 2],
    }

    /// The choice of the strongest hits, as far as it has got.
    struct Selection {
        weakest: [u32; 3],
        /// How many are still to be taken from the keys that match it.
        wanted: u32,
        tally: [[u32; 16]; 16],
    }

    /// A streamed contact. Its points are given from its position, and its forces are on b.
    struct ContactReport {
        cell: IVec3,
        a: u32,
        offset: Vec3,
        b: u32,
        normal: Vec3,
        points: u32,
        friction: Vec3,
        triangle: u32,
        xs: [f32; 4],
        ys: [f32; 4],
        zs: [f32; 4],
        forces: [f32; 4],
    }

    /// An effect within a box that is grown by a radius.
    struct Field {
        cell: IVec3,
        kind: u32,
        offset: Vec3,
        flags: u32,
        rotation: [f32; 4],
        extent: Vec3,
        radius: f32,
        velocity: Vec3,
        strength: f32,
    }

    struct Ray {
        cell: IVec3,
        mask: u32,
        offset: Vec3,
        /// A body that it passes through, or `NONE`.
        excluded: u32,
        direction: Vec3,
        reach: f32,
        world: u32,
        _end: [u32; 3],
    }

    /// Users read this from a buffer, so it cannot change: see `RayBatch::buffer`.
    struct RayResult {
        normal: Vec3,
        distance: f32,
        shape: u32,
        body: u32,
        triangle: u32,
        _end: u32,
    }
}
