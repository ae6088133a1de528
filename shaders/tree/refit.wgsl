// One invocation per node to refit, in the levels that `launch.index` names. Level n has the nodes of height 2n + 2. Of
// those, the ones that `tree/leaves` has listed are refitted, and all from the leaf `tick.first_refitted` on.
//
// An invocation reads the node's 16 grandchildren from `fitted_nodes`, and writes the node and its four children. So a
// level fits two heights. It also reads proxies, to learn whether all the shapes under the node belong to one body.
#import common/counts
#import common/in_turn
#import tree/nodes

#column read proxies: Proxy

const CHILDREN: u32 = 4u;
const GRANDCHILDREN: u32 = CHILDREN * CHILDREN;
const EMPTY_NODE = Node(EMPTY.lower, NONE, EMPTY.upper, 0u);

// The first node of a height that is refitted whether or not it is listed.
fn first_forced_node(height: u32) -> u32 {
    return min(node_index(height, tick.first_refitted), node_count(height));
}

// The spans alone limit the items, and every level has some.
fn item_count() -> u32 {
    return NONE;
}

fn due_turns() -> u32 {
    return NONE;
}

fn span_of(level: u32) -> vec2u {
    let height = HEIGHTS_PER_REFIT * (level + 1u);
    return vec2(0u, count(DIRTY_NODES + level) + node_count(height) - first_forced_node(height));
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

// `height` is that of the node's grandchildren.
fn refit(height: u32, top: u32) {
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

fn run(item: u32, level: u32) {
    let height = HEIGHTS_PER_REFIT * (level + 1u);
    let listed_count = count(DIRTY_NODES + level);
    var top = first_forced_node(height) + (item - listed_count);
    if item < listed_count {
        top = dirty_nodes[dirty_slot(height, item)].listed;
        atomicStore(&dirty_nodes[dirty_slot(height, top)].is_dirty, 0u);
        if top >= first_forced_node(height) {
            return;
        }
    }
    refit(height - HEIGHTS_PER_REFIT, top);
}
