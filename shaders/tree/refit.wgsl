// One invocation per 16 nodes of level `launch.index`, from the first that changed. Fits the two levels above them.
#import common/counts
#import common/for_each
#import tree/nodes

#column read proxies: Proxy

fn first_changed() -> u32 {
    return min(count(LOWEST_LEAF), tick.first_refitted) >> (2u * (launch.index + 2u));
}

fn item_count() -> u32 {
    let width = level_width(launch.index + 2u);
    return width - min(first_changed(), width);
}

const NO_NODE = Node(EMPTY.lower, NONE, EMPTY.upper, 0u);

fn joined(a: Node, b: Node) -> Node {
    return Node(min(a.lower, b.lower), NONE, max(a.upper, b.upper), joined_contents(a.contents, b.contents));
}

// Whether the first leaves of the 16 nodes under `top` are all of one body. In a pile the second tells that they are not.
fn start_with_one_body(level: u32, top: u32) -> bool {
    let end = min(16u * top + 16u, level_width(level));
    var child = 16u * top;
    let body = proxies_body(fitted_nodes_shape(child << (2u * level)));
    loop {
        child++;
        if child >= end || proxies_body(fitted_nodes_shape(min(child, end - 1u) << (2u * level))) != body {
            break;
        }
    }
    return child >= end;
}

fn run(item: u32) {
    let level = launch.index;
    let top = first_changed() + item;
    let row = node_slot(level, 0u);
    let last = level_width(level) - 1u;
    var whole = NO_NODE;
    for (var parent = 4u * top; parent < min(4u * top + 4u, level_width(level + 1u)); parent++) {
        var part = NO_NODE;
        for (var child = 4u * parent; child < 4u * parent + 4u; child++) {
            part = joined(part, fitted_nodes_at(row + min(child, last)));
        }
        whole = joined(whole, part);
        // Only every second level is examined for its bodies.
        part.contents |= NODE_MIXED;
        put_node(node_slot(level + 1u, parent), part);
    }
    if !has(whole.contents, NODE_MIXED) && !start_with_one_body(level, top) {
        whole.contents |= NODE_MIXED;
    }
    put_node(node_slot(level + 2u, top), whole);
}
