use glam::Vec3;

use super::{RECORDS_PER_WRITE, shared_structs};

shared_structs! { SHAPE_LAYOUTS:
    /// A core, posed in its body and grown by a radius.
    struct Shape {
        position: Vec3,
        body: u32,
        rotation: [f32; 4],
        /// Half the size of the core's box, which is centred on the position.
        extent: Vec3,
        radius: f32,
        kind: u32,
        /// The core's first record.
        hull: u32,
        /// A byte for the count of vertices, one for faces, and two for edges.
        hull_size: u32,
        /// The radius of a ball that fits inside.
        inner_radius: f32,
        friction: f32,
        restitution: f32,
        rolling_resistance: f32,
        flags: u32,
        /// In the body's frame.
        surface_velocity: Vec3,
        /// Out of reach if it raises no hits.
        hit_speed: f32,
        category: u32,
        mask: u32,
        /// Shapes that have the same one pass through each other, unless it is 0.
        group: u32,
        /// The record that counts the bodies that its own ignores, whose slots follow in order; or 0.
        ignored: u32,
        /// In the body's frame: the centre of the ball that fits inside, or a level's origin.
        heart: Vec3,
        /// The direction in which it is solid, in the body's frame, as signed bytes; or 0.
        one_way: u32,
        /// Of a level.
        scale: Vec3,
        _end: u32,
    }

    struct ShapeWrite {
        shape: Shape,
        slot: u32,
        /// Added to the proxy's.
        flags: u32,
        _end: [u32; 2],
    }

    /// A vertex, face, corner or half of an edge (see `shape::records`), or an entry in a list of ignored bodies.
    struct PoolRecord {
        vector: Vec3,
        data: u32,
    }

    struct GeometryWrite {
        records: [PoolRecord; RECORDS_PER_WRITE as usize],
        first: u32,
        count: u32,
        _end: [u32; 2],
    }

    /// A shape in the broad phase: its fat box in this tick and in the one before.
    struct Proxy {
        lower: Vec3,
        body: u32,
        upper: Vec3,
        flags: u32,
        old_lower: Vec3,
        leaf: u32,
        old_upper: Vec3,
        /// These are the shape's.
        kind: u32,
        category: u32,
        mask: u32,
        group: u32,
        ignored: u32,
    }

    struct Node {
        lower: Vec3,
        /// `NONE` above the leaves.
        shape: u32,
        upper: Vec3,
        /// Of what is under it: the highest world, the lowest inverted, and the `NODE_` flags.
        contents: u32,
    }
}

impl GeometryWrite {
    /// The runs of slots that some writes fill.
    pub fn spans(writes: &[Self]) -> Vec<std::ops::Range<u32>> {
        let runs = writes.chunk_by(|a, b| a.first + a.count == b.first);
        runs.map(|run| run[0].first..run[0].first + run.iter().map(|write| write.count).sum::<u32>()).collect()
    }

    /// The writes that put records in the slots from `first` on.
    pub fn all(first: u32, records: &[PoolRecord]) -> impl Iterator<Item = Self> {
        let chunks = records.chunks(RECORDS_PER_WRITE as usize);
        chunks.zip((first..).step_by(RECORDS_PER_WRITE as usize)).map(|(chunk, first)| {
            let mut write = Self { first, count: chunk.len() as u32, ..Self::default() };
            write.records[..chunk.len()].copy_from_slice(chunk);
            write
        })
    }
}
