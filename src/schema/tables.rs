//! The GPU's tables, and the columns that more than one stage uses. A stage declares its own beside its kernels.

use wgpu::BufferUsages as Usages;

use crate::base::error::Result;
use crate::base::id::MAX_SLOTS;
use crate::gpu::{Column, Columns, Gpu, TableSpec};
use crate::schema;

/// What a column has an element for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    /// Never grows.
    Control,
    Bodies,
    Shapes,
    PoolRecords,
    Joints,
    Pairs,
    Manifolds,
    /// A lane as long as the pairs for each two queues in use.
    Queues,
    /// These two hold the work of one tick's pairs with levels.
    Parts,
    TriangleContacts,
    /// These six are as long as the pairs or the manifolds in a world that uses them, and empty in any other.
    Touches,
    Hits,
    RankedHits,
    ContactReports,
    Extras,
    DormantPairs,
    /// As long as the bodies in a world with particles.
    CouplingImpulses,
    /// Likewise in one that takes hashes.
    Digests,
    /// In one whose transforms are drawn.
    PreviousPoses,
    /// In one with passes of the user's own.
    Exchange,
    /// In one that can be reset.
    Starts,
    /// In one with observations.
    Observed,
    /// In one whose bodies may sleep.
    Trends,
}

const BODY_LISTS: [Column; 2] = Column::twins::<u32>("listed_bodies", "kept_bodies");
const SHAPE_LISTS: [Column; 2] = Column::twins::<u32>("listed_shapes", "kept_shapes");
const PAIR_LISTS: [Column; 2] = Column::twins::<schema::Pair>("pairs", "kept_pairs");

const JOINT_LISTS: [Column; 2] = Column::twins::<u32>("listed_joints", "kept_joints");

const SHARED: &[(Table, Column)] = &[
    (Table::Control, Column::persistent::<schema::Counters>("counters").with_usage(Usages::UNIFORM)),
    (Table::Control, Column::scratch::<schema::Tick>("tick").with_usage(Usages::UNIFORM.union(Usages::COPY_DST))),
    (Table::Bodies, Column::persistent::<schema::Body>("bodies")),
    (Table::Bodies, Column::persistent::<schema::Motion>("motions")),
    (Table::Bodies, Column::persistent::<schema::Dynamics>("dynamics").as_sheet()),
    (Table::Bodies, Column::kept_on_resize::<schema::Load>("loads").cleared()),
    (Table::Bodies, Column::persistent::<schema::Claims>("claims")),
    (Table::Bodies, Column::scratch::<u32>("jacobi_bodies")),
    (Table::Bodies, Column::kept_on_resize::<schema::BodyReport>("body_reports")),
    (Table::Bodies, BODY_LISTS[0]),
    (Table::Bodies, BODY_LISTS[1]),
    (Table::Shapes, Column::persistent::<schema::Shape>("shapes").as_sheet()),
    (Table::Shapes, Column::persistent::<schema::Proxy>("proxies")),
    (Table::Shapes, Column::persistent::<schema::Node>("nodes").with_length(node_count).as_sheet()),
    (Table::Shapes, Column::persistent::<schema::Node>("fitted_nodes").with_length(node_count)),
    (Table::Shapes, Column::kept_on_resize::<u32>("moved_shapes")),
    (Table::Shapes, SHAPE_LISTS[0]),
    (Table::Shapes, SHAPE_LISTS[1]),
    (Table::PoolRecords, Column::kept_on_resize::<schema::PoolRecord>("geometry_pool").as_sheet()),
    (Table::Joints, Column::persistent::<schema::Joint>("joints").as_sheet()),
    (Table::Joints, Column::persistent::<[schema::JointAxis; 3]>("joint_axes").as_sheet()),
    (Table::Joints, Column::persistent::<[schema::Anchor; 2]>("anchors").as_sheet()),
    (Table::Joints, Column::scratch::<schema::JointRow>("joint_rows").as_sheet()),
    (Table::Joints, Column::scratch::<schema::JointFrames>("joint_frames").as_sheet()),
    (Table::Joints, Column::persistent::<schema::JointState>("joint_states")),
    (Table::Joints, Column::kept_on_resize::<schema::JointReport>("joint_reports")),
    (Table::Joints, JOINT_LISTS[0]),
    (Table::Joints, JOINT_LISTS[1]),
    (Table::Queues, Column::kept_on_resize::<u32>("queues")),
    (Table::DormantPairs, Column::persistent::<schema::Pair>("dormant_pairs")),
    (Table::Pairs, PAIR_LISTS[0]),
    (Table::Pairs, PAIR_LISTS[1]),
    (Table::Manifolds, Column::persistent::<schema::Manifold>("manifolds")),
    (Table::Manifolds, Column::persistent::<u32>("free_manifolds")),
    (Table::Manifolds, Column::scratch::<u32>("constraints")),
];

/// See `node_slot` in shaders/geometry/tree.wgsl.
fn node_count(leaves: u64) -> u64 {
    leaves + leaves / 3 + u64::from(schema::MAX_TREE_HEIGHT) + 1
}

/// All of a world's columns. A table's index is its `Table`.
pub fn columns(gpu: &Gpu, of_stages: &[&[(Table, Column)]]) -> Result<Columns> {
    let spec = |table, noun, ceiling| {
        let all = SHARED.iter().chain(of_stages.iter().copied().flatten());
        TableSpec { noun, ceiling, columns: all.filter(|(of, _)| *of == table).map(|&(_, column)| column).collect() }
    };
    let specs = [
        spec(Table::Control, "worlds", 1),
        spec(Table::Bodies, "bodies", MAX_SLOTS),
        spec(Table::Shapes, "shapes", MAX_SLOTS),
        spec(Table::PoolRecords, "records of hulls and levels", 1 << 28),
        spec(Table::Joints, "joints", 1 << 24),
        spec(Table::Pairs, "pairs of nearby shapes", 1 << 28),
        spec(Table::Manifolds, "contact manifolds", schema::NO_MANIFOLD),
        spec(Table::Queues, "queued pairs", 1 << 30),
        spec(Table::Parts, "parts of levels near moving shapes", 1 << 28),
        spec(Table::TriangleContacts, "triangles near moving shapes", 1 << 28),
        spec(Table::Touches, "pairs with events", 1 << 28),
        spec(Table::Hits, "hits in a tick", schema::NO_MANIFOLD),
        spec(Table::RankedHits, "manifolds with hits", schema::NO_MANIFOLD),
        spec(Table::ContactReports, "streamed manifolds", schema::NO_MANIFOLD),
        spec(Table::Extras, "contact manifolds", schema::NO_MANIFOLD),
        spec(Table::DormantPairs, "pairs of nearby shapes", 1 << 28),
        spec(Table::CouplingImpulses, "bodies", MAX_SLOTS),
        spec(Table::Digests, "bodies", MAX_SLOTS),
        spec(Table::PreviousPoses, "bodies", MAX_SLOTS),
        spec(Table::Exchange, "bodies", MAX_SLOTS),
        spec(Table::Starts, "bodies", MAX_SLOTS),
        spec(Table::Observed, "bodies", MAX_SLOTS),
        spec(Table::Trends, "bodies", MAX_SLOTS),
    ];
    let mut columns = Columns::new(gpu, specs)?;
    columns.bound_by(Table::Pairs as usize, Table::Queues as usize, schema::QUEUE_SEGMENTS);
    columns.bound_by(Table::Manifolds as usize, Table::Extras as usize, 1);
    Ok(columns)
}
