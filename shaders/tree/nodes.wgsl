// The world's tree is stored twice. Traversals read `nodes`, which is a texture-backed buffer. No kernel can read such
// a buffer while it writes to it, so the refit reads its children from the copy `fitted_nodes`.
#import geometry/tree

#column write nodes: Node
#column read_write fitted_nodes: Node

fn store_node(slot: u32, node: Node) {
    set_nodes(slot, node);
    set_fitted_nodes(slot, node);
}
