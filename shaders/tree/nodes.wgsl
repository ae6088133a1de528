// Walks read the tree from a sheet. The refit reads the column that it writes, which no sheet allows, so it has a copy.
#import geometry/tree

#column write nodes: Node
#column read_write fitted_nodes: Node

fn put_node(slot: u32, node: Node) {
    set_nodes(slot, node);
    set_fitted_nodes(slot, node);
}
