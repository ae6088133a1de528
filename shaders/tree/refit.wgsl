// One invocation per 16 nodes of level `launch.index`, from the first that changed. Fits the two levels above them.
#import common/counts
#import common/for_each
#import geometry/tree

var<storage, read_write> nodes: array<Node>;

fn first_changed() -> u32 {
    return min(count(LOWEST_LEAF), tick.first_refitted) >> (2u * (launch.index + 2u));
}

fn item_count() -> u32 {
    let width = level_width(launch.index + 2u);
    return width - min(first_changed(), width);
}

fn store(level: u32, index: u32, bounds: Bounds) {
    nodes[node_slot(level, index)] = Node(bounds.lower, NONE, bounds.upper);
}

fn run(item: u32) {
    let level = launch.index;
    let top = first_changed() + item;
    let row = node_slot(level, 0u);
    let last = level_width(level) - 1u;
    var whole = EMPTY;
    for (var parent = 4u * top; parent < min(4u * top + 4u, level_width(level + 1u)); parent++) {
        var part = EMPTY;
        for (var child = 4u * parent; child < 4u * parent + 4u; child++) {
            let node = nodes[row + min(child, last)];
            part = enclose(part, Bounds(node.lower, node.upper));
        }
        store(level + 1u, parent, part);
        whole = enclose(whole, part);
    }
    store(level + 2u, top, whole);
}
