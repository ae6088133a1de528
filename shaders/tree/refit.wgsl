// One invocation per node of height `launch.index + 2`, from the first that is over a changed leaf. It reads the node's
// 16 grandchildren from `fitted_nodes`, and writes the node and its four children. So a dispatch fits two heights. It
// also reads proxies, to learn whether all the shapes under the node belong to one body.
#import common/counts
#import common/for_each
#import tree/nodes

#column read proxies: Proxy

const CHILDREN: u32 = 4u;
const GRANDCHILDREN: u32 = CHILDREN * CHILDREN;
const EMPTY_NODE = Node(EMPTY.lower, NONE, EMPTY.upper, 0u);

fn first_changed_node() -> u32 {
    return node_index(launch.index + 2u, min(count(LOWEST_LEAF), tick.first_refitted));
}

fn item_count() -> u32 {
    let all_nodes = node_count(launch.index + 2u);
    return all_nodes - min(first_changed_node(), all_nodes);
}

fn merged_nodes(a: Node, b: Node) -> Node {
    return Node(min(a.lower, b.lower), NONE, max(a.upper, b.upper), merged_contents(a.contents, b.contents));
}

fn body_of_first_leaf(height: u32, index: u32) -> u32 {
    return proxies_body(fitted_nodes_shape(index << (2u * height)));
}

// Whether the grandchildren of `top`, which have the given height, all begin with a leaf of the same body. In a pile of
// bodies the second grandchild already differs, so this costs little.
fn begin_with_one_body(height: u32, top: u32) -> bool {
    var grandchild = GRANDCHILDREN * top;
    let end = min(grandchild + GRANDCHILDREN, node_count(height));
    let body = body_of_first_leaf(height, grandchild);
    loop {
        grandchild++;
        if grandchild >= end || body_of_first_leaf(height, min(grandchild, end - 1u)) != body {
            break;
        }
    }
    return grandchild >= end;
}

fn run(item: u32) {
    let height = launch.index;
    let top = first_changed_node() + item;
    let first_slot = node_slot(height, 0u);
    let last_grandchild = node_count(height) - 1u;
    var top_node = EMPTY_NODE;
    for (var child = CHILDREN * top; child < min(CHILDREN * top + CHILDREN, node_count(height + 1u)); child++) {
        var child_node = EMPTY_NODE;
        for (var grandchild = CHILDREN * child; grandchild < CHILDREN * child + CHILDREN; grandchild++) {
            child_node = merged_nodes(child_node, fitted_nodes_at(first_slot + min(grandchild, last_grandchild)));
        }
        top_node = merged_nodes(top_node, child_node);
        // Only nodes of even heights are examined for having one body. The others count as mixed.
        child_node.contents |= NODE_MIXED;
        store_node(node_slot(height + 1u, child), child_node);
    }
    if !has(top_node.contents, NODE_MIXED) && !begin_with_one_body(height, top) {
        top_node.contents |= NODE_MIXED;
    }
    store_node(node_slot(height + 2u, top), top_node);
}
