// The search for a moved proxy's new pairs.
//
// A pair exists exactly while its two fat boxes overlap. So an overlap is new exactly when the boxes of the tick before
// did not overlap, and no table of pairs has to be consulted.
#import common/counters
#import common/sizes
#import geometry/tree
#import contact/filter
#import types/contact

#column read nodes: Node
#column read proxies: Proxy
#column read_write pairs: Pair

// Any negative slack sends a new pair to the narrow phase at once.
const NEW_PAIR_SLACK: f32 = -1.0;

// Whether this search is to add the pair. The caller has found that the two boxes overlap now.
fn is_new_pair(slot: u32, proxy: Proxy, other_slot: u32, other: Proxy) -> bool {
    // If both proxies have moved, each finds the other, and the lower slot adds the pair.
    let is_ours = !has(other.flags, PROXY_MOVED) || slot < other_slot;
    let overlapped = overlaps(Bounds(proxy.old_lower, proxy.old_upper), Bounds(other.old_lower, other.old_upper));
    return is_ours && (has(proxy.flags | other.flags, PROXY_FRESH) || !overlapped) && can_pair(proxy, other);
}

// Appends the pair if it is new, and returns whether the search is to go on. It stops once there are more new pairs
// than the device could ever hold, because an exact count is then of no use and could take hours.
fn try_pair(slot: u32, proxy: Proxy, other_slot: u32) -> bool {
    let other = proxies_at(other_slot);
    if !is_new_pair(slot, proxy, other_slot, other) {
        return true;
    }
    // A pair has the shape of higher rank first, and of two shapes of one kind the lower slot.
    let outranks = shape_rank(proxy.kind) > shape_rank(other.kind);
    let is_first = outranks || (proxy.kind == other.kind && slot < other_slot);
    let a = select(other_slot, slot, is_first);
    let b = select(slot, other_slot, is_first);
    // The counter runs past the capacity, so that the host learns the true need.
    let new_pairs = take_place(NEW_PAIRS);
    let place = sizes.old_pairs + new_pairs;
    if place < tick.pair_capacity {
        let either = proxy.flags | other.flags;
        let flags_of_b = select(proxy.flags, other.flags, is_first);
        var link = NO_MANIFOLD;
        link |= select(0u, PAIR_SENSOR, has(either, SHAPE_SENSOR));
        link |= select(0u, PAIR_EVENTS, has(either, SHAPE_EVENTS));
        link |= select(0u, PAIR_SENSOR_SECOND, has(flags_of_b, SHAPE_SENSOR));
        set_pairs(place, Pair(a, b, link, NEW_PAIR_SLACK));
    }
    return new_pairs <= tick.pair_limit;
}

// Returns the `NODE_` flags of the types of body whose shapes `can_pair` may allow a proxy to pair with.
fn partner_types(proxy: Proxy) -> u32 {
    if has(proxy.flags, PROXY_DYNAMIC | PROXY_KINEMATIC) {
        return NODE_DYNAMIC | NODE_KINEMATIC | NODE_STATIC;
    }
    return select(NODE_DYNAMIC, NODE_DYNAMIC | NODE_KINEMATIC, has(proxy.flags, SHAPE_SENSOR));
}

// Searches the leaves from `first` up to `end`, and visits at most WALK_BUDGET nodes, none higher than `max_height`.
// Returns the first leaf that it did not reach.
fn find_new_pairs(slot: u32, first: u32, end: u32, max_height: u32) -> u32 {
    let proxy = proxies_at(slot);
    let bounds = Bounds(proxy.lower, proxy.upper);
    let world_range = world_range_of(world_of(slot));
    let body_types = partner_types(proxy);
    var leaf = first;
    var height = height_at(first, max_height);
    var visits = 0u;
    var goes_on = true;
    loop {
        // Lanes find their leaves at different times. Each waits after the inner loop, so they try their pairs
        // together.
        var found = NONE;
        // If the node that was just entered holds the shapes of one body alone, this is the number of its leaves.
        var compound_leaves = 0u;
        loop {
            let node = nodes_at(node_slot(height, node_index(height, leaf)));
            let hit = overlaps(bounds, Bounds(node.lower, node.upper))
                & may_contain_world(node, world_range)
                & has(node.contents, body_types);
            found = select(NONE, node.shape, hit & (node.shape != slot));
            compound_leaves = select(0u, leaves_under(height), hit & (height > 0u) & !has(node.contents, NODE_MIXED));
            advance_traversal(&leaf, &height, hit, max_height);
            visits++;
            goes_on = leaf < end && visits < WALK_BUDGET;
            if found != NONE || compound_leaves > 0u || !goes_on {
                break;
            }
        }
        // Shapes of one body never pair, and to visit them all would take quadratic time where they overlap.
        if compound_leaves > 0u && proxies_body(nodes_at(leaf).shape) == proxy.body {
            leaf += compound_leaves;
            height = height_at(leaf, max_height);
            goes_on = leaf < end && visits < WALK_BUDGET;
        }
        if found != NONE && !try_pair(slot, proxy, found) {
            leaf = end;
            goes_on = false;
        }
        if !goes_on {
            break;
        }
    }
    // The host uses the visits to decide when the tree is worth sorting.
    atomicAdd(&counters[VISITS], (visits + VISIT_UNIT / 2u) / VISIT_UNIT);
    return leaf;
}
