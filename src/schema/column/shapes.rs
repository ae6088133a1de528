//! Shapes, their geometry, and the broad phase's tree.

use super::columns;
use crate::schema::{DirtyNode, MAX_TREE_HEIGHT, Node, PoolRecord, Proxy, Shape, ShapeMotion, WideQuery};

columns! {
    SHAPES("shapes"): Shape { table: Shapes, lifetime: Rebuilt, storage: Texture }
    /// The hulls, meshes and height fields that shapes refer to. After a rollback the host rewrites what has changed.
    GEOMETRY_POOL("geometry_pool"): PoolRecord { table: PoolRecords, lifetime: KeptOnResize, storage: Texture }
    /// Each shape's fat box and collision filter.
    PROXIES("proxies"): Proxy { table: Shapes, lifetime: Saved, storage: TextureOnSoftware }
    SHAPE_MOTIONS("shape_motions"): ShapeMotion { table: Shapes, lifetime: KeptOnResize, storage: TextureOnSoftware }

    /// The active list: the slots of the shapes that the tick works on.
    LISTED_SHAPES("listed_shapes"): u32 {
        table: Shapes, lifetime: Rebuilt, storage: Buffer; double_buffer: KEPT_SHAPES, roles: &["woken_shapes"]
    }
    /// The shapes that stay in the active list for the next tick.
    KEPT_SHAPES("kept_shapes"): u32 { table: Shapes, lifetime: KeptOnResize, storage: Buffer }
    /// The shapes whose fat boxes have changed in this tick.
    MOVED_SHAPES("moved_shapes"): u32 { table: Shapes, lifetime: KeptOnResize, storage: Buffer }
    /// The CCD candidates: the shapes that the solver may have taken through something.
    SWEPT_SHAPES("swept_shapes"): u32 { table: Shapes, lifetime: Scratch, storage: Buffer }

    /// The tree, as traversals read it.
    NODES("nodes"): Node { table: Shapes, lifetime: Rebuilt, storage: Texture; length: node_count }
    /// The refit's copy of the tree. The refit reads the nodes that it writes, which a texture does not allow.
    FITTED_NODES("fitted_nodes"): Node {
        table: Shapes, lifetime: Cached, storage: TextureOnSoftware; length: node_count
    }
    DIRTY_NODES("dirty_nodes"): DirtyNode {
        table: Shapes, lifetime: Scratch, storage: Buffer; length: |leaves| node_count(leaves) - leaves
    }
    /// The searches for pairs that ran out of budget. A tick that stalls for pairs searches again from the start.
    WIDE_QUERIES("wide_queries"): WideQuery { table: Shapes, lifetime: Scratch, storage: Buffer }

    // The radix sort of the leaves moves its keys and values to the spares and back.
    SORT_KEYS("sort_keys"): u32 { table: Shapes, lifetime: Scratch, storage: Buffer }
    SORT_VALUES("sort_values"): u32 { table: Shapes, lifetime: Scratch, storage: Buffer }
    SPARE_KEYS("spare_keys"): u32 { table: Shapes, lifetime: Scratch, storage: Buffer }
    SPARE_VALUES("spare_values"): u32 { table: Shapes, lifetime: Scratch, storage: Buffer }
}

/// Returns the size of a 4-ary tree, as `node_slot` in shaders/geometry/tree.wgsl lays it out. The inner nodes are a
/// third as many as the leaves, and each height may round up by one.
fn node_count(leaves: u64) -> u64 {
    leaves + leaves / 3 + u64::from(MAX_TREE_HEIGHT) + 1
}
