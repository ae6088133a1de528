//! Shapes, their kinds, and the geometry pool that holds their cores.

use glam::Vec3;

use super::shared::{Word, shared_constants, shared_flags, shared_kind, shared_structs, table_wgsl};
use super::{ProxyFlags, Subject};

pub(super) const SUBJECT: Subject =
    Subject { file: "shape", structs: STRUCTS, constants: &[constants, ShapeFlags::wgsl, ShapeKind::wgsl, tables] };

shared_constants! { constants:
    /// The records of the geometry pool that one `GeometryWrite` carries.
    RECORDS_PER_WRITE = 7;
    /// The first record of the unit triangle, which is the core that every triangle is a stretched copy of. The records
    /// before it are the unit segment and the unit cube: see `shape::records::shared`.
    UNIT_TRIANGLE = 66;

    /// A shape names no rule for mixing a coefficient. Of the rules of two shapes, the higher number is used.
    MIX_DEFAULT = 0;
    /// The coefficients mix by the root of their product.
    MIX_GEOMETRIC_MEAN = 1;
    /// The coefficients mix by half their sum.
    MIX_MEAN = 2;
    /// The smaller coefficient is used.
    MIX_LEAST = 3;
    /// The coefficients are multiplied.
    MIX_PRODUCT = 4;
    /// The larger coefficient is used.
    MIX_GREATEST = 5;
    /// The number of a shape's piece lies this far up in its flags.
    SHAPE_PIECE_SHIFT = 16;
}

shared_kind! {
    /// The form of a shape's core.
    enum ShapeKind as SHAPE {
        /// The slot is empty, or its body is disabled.
        None,
        /// A point grown by a radius.
        Sphere: [is_round],
        /// A segment grown by a radius.
        Capsule: [is_round, needs_gjk],
        /// A box with sharp edges.
        Box: [is_box, is_polytope],
        /// A box grown by a radius.
        RoundedBox: [is_box, is_polytope, needs_gjk],
        /// A convex hull, which may be grown by a radius.
        Hull: [has_own_core, is_polytope, needs_gjk, may_be_large],
        /// A cylinder or a cone, whose core is stored as a prism or a pyramid.
        Revolved: [has_own_core, is_polytope, needs_gjk, may_be_large],
        /// A mesh or a height field, or one of its triangles.
        Concave: [has_own_core],
    }
    properties {
        /// Whether the core is a point or a segment, and so has no faces.
        is_round,
        /// Whether the core is a box.
        is_box,
        /// Whether the core is a convex solid with faces, which a contact patch can be clipped against.
        is_polytope,
        /// Whether the core has records of its own, at its true size. Any other is a unit core scaled by the extent.
        has_own_core,
        /// Whether some pair of convex shapes with this kind in it has no closed form for its separating axis.
        needs_gjk,
        /// Whether the core can have so many edges that a separating axis test needs a workgroup.
        may_be_large,
    }
}

impl ShapeKind {
    /// Decides which shape of a pair is the first: the one of higher rank, or of lower slot if the ranks are equal. The
    /// narrow phase counts on a concave shape coming first, and on a round one coming after any other, a sphere last.
    /// WGSL has this as `shape_rank`.
    pub const fn rank(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Sphere => 1,
            Self::Capsule => 2,
            Self::Box => 3,
            Self::RoundedBox => 4,
            Self::Hull => 5,
            Self::Revolved => 6,
            Self::Concave => 7,
        }
    }

    /// Which of the `TRIANGLE_CLASSES` lists holds this kind's triangle contacts. The kinds of one class take about the
    /// same work against a triangle. WGSL has this as `shape_triangle_class`.
    pub const fn triangle_class(self) -> u32 {
        match self {
            Self::None | Self::Sphere => 0,
            Self::Capsule => 1,
            Self::Box | Self::RoundedBox => 2,
            Self::Hull | Self::Revolved | Self::Concave => 3,
        }
    }
}

fn tables() -> String {
    let ranks: Vec<u32> = ShapeKind::ALL.iter().map(|kind| kind.rank()).collect();
    let classes: Vec<u32> = ShapeKind::ALL.iter().map(|kind| kind.triangle_class()).collect();
    table_wgsl("shape_rank", &ranks) + &table_wgsl("shape_triangle_class", &classes)
}

shared_flags! {
    /// A shape's options. Its proxy has copies of `SENSOR` and `EVENTS`, on the same bits.
    struct ShapeFlags as SHAPE {
        /// The shape detects overlaps, and pushes nothing.
        SENSOR,
        /// The begins and ends of the shape's contacts are reported.
        EVENTS,
        /// The points and forces of the shape's contacts are streamed to the host.
        STREAMED,
        /// The shape is the outline of a breakable body.
        OUTLINE,
        /// The shape is that of a piece, whose number is in the high bits.
        PIECE,
        /// The shape's body ends at its first hit.
        PROJECTILE,
        /// It does so by sticking.
        STICKS,
        /// The shape is a tyre.
        TIRE,
        /// The shape's body is a walker.
        WALKER,
    }
}

shared_structs! { STRUCTS:
    /// A convex core that is posed in its body and grown by a radius, or a concave shape.
    struct Shape {
        /// The centre of the core's bounding box, in m and the body's frame.
        position: Vec3,
        /// The slot of the shape's body.
        body: u32,
        /// The rotation from the shape's frame to its body's.
        rotation: [f32; 4],
        /// Half the size of the core's bounding box, in m.
        extent: Vec3,
        /// The radius that the core is grown by, in m.
        radius: f32,
        /// The form of the core.
        kind: Word<ShapeKind>,
        /// The core's first record in the geometry pool.
        first_record: u32,
        /// The core's counts: of vertices in the low byte, of faces in the next, and of edges in the high two.
        record_counts: u32,
        /// The radius of a ball that fits inside the shape, in m.
        inner_radius: f32,
        /// The coefficient of friction.
        friction: f32,
        /// The coefficient of restitution, or a contact spring: see `rebound_of_spring`.
        rebound: f32,
        /// The coefficient of rolling resistance.
        rolling_resistance: f32,
        /// The shape's options.
        flags: ShapeFlags,
        /// The velocity of a conveyor's surface, in m/s and the body's frame.
        surface_velocity: Vec3,
        /// The closing speed above which an impact is reported as a hit, in m/s. It is `f32::MAX` for no hits.
        hit_speed: f32,
        /// The collision categories that the shape is in, as bits.
        category: u32,
        /// The collision categories that the shape meets, as bits.
        mask: u32,
        /// The key of the body's group. Shapes that have the same key pass through each other, unless it is 0.
        group: u32,
        /// The record that holds the length of the list of bodies that the shape's body ignores, or 0 for no list. The
        /// slots of those bodies follow in the next records, in ascending order.
        ignored: u32,
        /// The centre of the ball that fits inside the shape, or a concave shape's origin, in m and the body's frame.
        inner_center: Vec3,
        /// The direction from which a one-way shape is solid, as signed bytes in the body's frame. Any other shape has
        /// 0.
        one_way: u32,
        /// The factors on a concave shape's own coordinates, or a tyre's slip curves: see `Tire::on_gpu`.
        scale: Vec3,
        /// The rule by which friction mixes in the low byte, and the one for restitution in the next.
        mix_rules: u32,
    }

    /// An uploaded shape.
    struct ShapeWrite {
        /// The slot's new contents.
        shape: Shape,
        /// The slot to write.
        slot: u32,
        /// The flags to add to those of the slot's proxy.
        flags: ProxyFlags,
        .._end,
    }

    /// One element of the geometry pool: a vertex, a face, a corner or half of an edge of a core, a part of a concave
    /// shape, or an entry in a list of ignored bodies. `shape::records` gives the layout of a core.
    struct PoolRecord {
        /// A position in m, a direction, or other numbers, as the record's section says.
        vector: Vec3,
        /// Packed indices, a count or the bits of a float, as the record's section says.
        data: u32,
    }

    /// An uploaded run of records for the geometry pool.
    struct GeometryWrite {
        /// The records, of which the first `count` are in use.
        records: [PoolRecord; RECORDS_PER_WRITE as usize],
        /// The slot of the first record.
        first: u32,
        /// How many records there are.
        count: u32,
        .._end,
    }
}

impl GeometryWrite {
    /// The runs of slots that some writes fill.
    pub fn spans(writes: &[Self]) -> Vec<std::ops::Range<u32>> {
        let mut spans: Vec<std::ops::Range<u32>> = Vec::new();
        for write in writes {
            match spans.last_mut() {
                Some(span) if span.end == write.first => span.end += write.count,
                _ => spans.push(write.first..write.first + write.count),
            }
        }
        spans
    }

    /// The writes that put records in the slots from `first` on.
    pub fn all(first: u32, records: &[PoolRecord]) -> impl Iterator<Item = Self> {
        records.chunks(RECORDS_PER_WRITE as usize).enumerate().map(move |(index, chunk)| {
            let first = first + index as u32 * RECORDS_PER_WRITE;
            let mut write = Self { first, count: chunk.len() as u32, ..Self::default() };
            write.records[..chunk.len()].copy_from_slice(chunk);
            write
        })
    }
}
