// The world's tree is stored twice. Traversals read `nodes`, which is a texture-backed buffer. No kernel can read such
// a buffer while it writes to it, so the refit reads its children from the copy `fitted_nodes`.
#import geometry/tree

#column write nodes: Node
#column read_write fitted_nodes: Node
#buffer read_write dirty_nodes: array<DirtyNode>

fn store_node(slot: u32, node: Node) {
    set_nodes(slot, node);
    set_fitted_nodes(slot, node);
}

// The index in `dirty_nodes` of an inner node's mark, and also of an entry in the list of that height's dirty nodes.
fn dirty_slot(height: u32, index: u32) -> u32 {
    return node_slot(height, index) - tick.leaf_capacity;
}
