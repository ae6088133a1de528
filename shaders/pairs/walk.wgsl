// The search for a moved proxy's new pairs.
//
// A pair exists exactly while its two fat boxes overlap. So an overlap is new exactly when the boxes of
// the tick before did not overlap, and no table of pairs has to be consulted.
#import common/counters
#import common/sizes
#import geometry/tree
#import contact/filter
#import types/contact

#column read nodes: Node
#column read proxies: Proxy
#column read_write pairs: Pair

fn is_new_pair(slot: u32, proxy: Proxy, other_slot: u32, other: Proxy) -> bool {
    let either = proxy.flags | other.flags;
    let is_ours = !has(other.flags, PROXY_MOVED) || slot < other_slot;
    let overlapped = overlaps(Bounds(proxy.old_lower, proxy.old_upper), Bounds(other.old_lower, other.old_upper));
    return is_ours && (has(either, PROXY_FRESH) || !overlapped) && can_meet(proxy, other);
}

// Returns whether the search is to go on. Beyond what the device can ever hold the true need is of no use, and
// counting on could take hours.
fn offer(slot: u32, proxy: Proxy, other_slot: u32) -> bool {
    let other = proxies_at(other_slot);
    if !is_new_pair(slot, proxy, other_slot, other) {
        return true;
    }
    let in_order = proxy.kind > other.kind || (proxy.kind == other.kind && slot < other_slot);
    let shapes = select(vec2(other_slot, slot), vec2(slot, other_slot), in_order);
    // The counter runs past the capacity, so that the host learns the true need.
    let found = take_place(NEW_PAIRS);
    let place = sizes.old_pairs + found;
    if place < tick.pair_capacity {
        let either = proxy.flags | other.flags;
        let kind = select(0u, PAIR_SENSOR, has(either, SHAPE_SENSOR)) | select(0u, PAIR_EVENTS, has(either, SHAPE_EVENTS));
        let second = select(0u, PAIR_SENSOR_SECOND, has(select(proxy.flags, other.flags, in_order), SHAPE_SENSOR));
        set_pairs(place, Pair(shapes.x, shapes.y, NO_MANIFOLD | kind | second, -1.0));
    }
    return found <= tick.pair_limit;
}

// The types of body whose shapes `can_meet` may allow a proxy to pair with.
fn partner_types(proxy: Proxy) -> u32 {
    if has(proxy.flags, PROXY_DYNAMIC | PROXY_KINEMATIC) {
        return NODE_DYNAMIC | NODE_KINEMATIC | NODE_STATIC;
    }
    return select(NODE_DYNAMIC, NODE_DYNAMIC | NODE_KINEMATIC, has(proxy.flags, SHAPE_SENSOR));
}

// Searches the leaves from `first` up to `end` without a stack, visiting at most `WALK_BUDGET` nodes.
// Returns the first leaf that it did not reach.
fn walk(slot: u32, first: u32, end: u32, height: u32) -> u32 {
    let proxy = proxies_at(slot);
    let bounds = Bounds(proxy.lower, proxy.upper);
    let mark = world_range_of(world_of(slot));
    let types = partner_types(proxy);
    var leaf = first;
    var level = level_at(first, height);
    var visits = 0u;
    var going = true;
    loop {
        // Lanes find their leaves at different times. Each waits here with its own, and they offer together.
        var found = NONE;
        // How many leaves the node has that was just entered, if they are all of one body.
        var compound_leaves = 0u;
        loop {
            let node = nodes_at(node_slot(level, leaf >> (2u * level)));
            let hit = overlaps(bounds, Bounds(node.lower, node.upper)) & may_contain_world(node, mark) & has(node.contents, types);
            found = select(NONE, node.shape, hit & (node.shape != slot));
            compound_leaves = select(0u, 1u << (2u * level), hit & (level > 0u) & !has(node.contents, NODE_MIXED));
            advance_traversal(&leaf, &level, hit, height);
            visits++;
            going = leaf < end && visits < WALK_BUDGET;
            if found != NONE || compound_leaves > 0u || !going {
                break;
            }
        }
        // Shapes of one body never pair, and to visit them all would take quadratic time where they overlap.
        if compound_leaves > 0u && proxies_body(nodes_at(leaf).shape) == proxy.body {
            leaf += compound_leaves;
            level = level_at(leaf, height);
            going = leaf < end && visits < WALK_BUDGET;
        }
        if found != NONE && !offer(slot, proxy, found) {
            leaf = end;
            going = false;
        }
        if !going {
            break;
        }
    }
    atomicAdd(&counters[VISITS], (visits + VISIT_UNIT / 2u) / VISIT_UNIT);
    return leaf;
}
