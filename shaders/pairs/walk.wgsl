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

// What a search looks for, among the leaves from `first` up to `end`.
struct Search {
    bounds: Bounds,
    world_range: u32,
    body_types: u32,
    first: u32,
    end: u32,
}

fn is_hit(search: Search, height: u32, leaf: u32) -> bool {
    let is_in_range = (leaf < search.end) & (leaf + leaves_under(height) > search.first);
    let node = nodes_at(node_slot(height, node_index(height, min(leaf, search.end - 1u))));
    return is_in_range
        & overlaps(search.bounds, Bounds(node.lower, node.upper))
        & may_contain_world(node, search.world_range)
        & has(node.contents, search.body_types);
}

// Returns a bit for each child of a node that the search hits. The four loads do not wait for each other.
fn hit_children(search: Search, height: u32, leaf: u32) -> u32 {
    let stride = leaves_under(height - 1u);
    return u32(is_hit(search, height - 1u, leaf))
        | (u32(is_hit(search, height - 1u, leaf + stride)) << 1u)
        | (u32(is_hit(search, height - 1u, leaf + 2u * stride)) << 2u)
        | (u32(is_hit(search, height - 1u, leaf + 3u * stride)) << 3u);
}

// The nodes that a search has hit and not yet entered are a set of 64 bits, with four for the siblings at each height.
// The lowest bit is then the next node in depth-first order. This returns the set with some siblings alone.
fn siblings_at(height: u32, siblings: u32) -> vec2u {
    let bits = siblings << (4u * (height % 8u));
    return select(vec2(bits, 0u), vec2(0u, bits), height >= 8u);
}

// Takes the next node out of a set that is not empty. `leaf` is any leaf under the node that was entered last. Returns
// the node's height and its first leaf.
fn take_next(pending: ptr<function, vec2u>, leaf: u32) -> vec2u {
    let bits = *pending;
    let bit = select(countTrailingZeros(bits.x), 32u + countTrailingZeros(bits.y), bits.x == 0u);
    *pending = bits & (bits - select(vec2(1u, 0u), vec2(0u, 1u), bits.x == 0u));
    let height = bit / 4u;
    return vec2(height, (leaf & ~(leaves_under(height + 1u) - 1u)) + (bit % 4u) * leaves_under(height));
}

// Searches the leaves from `first` up to `end`, which lie under one node of `root_height`. It stops once it has visited
// WALK_BUDGET nodes, and returns the first leaf that it did not reach.
fn find_new_pairs(slot: u32, first: u32, end: u32, root_height: u32) -> u32 {
    const PENDING_LEAVES = 0xfu;
    let proxy = proxies_at(slot);
    let bounds = Bounds(proxy.lower, proxy.upper);
    let search = Search(bounds, world_range_of(world_of(slot)), partner_types(proxy), first, end);
    var pending = siblings_at(root_height, 1u << (node_index(root_height, first) % 4u));
    var leaf = first;
    var visits = 0u;
    loop {
        // Lanes find their leaves at different times. Each waits after the inner loop, so they try their pairs
        // together.
        var height = 0u;
        var has_one_body = false;
        if !has(pending.x, PENDING_LEAVES) {
            loop {
                let next = take_next(&pending, leaf);
                height = next.x;
                leaf = next.y;
                has_one_body = !has(nodes_contents(node_slot(height, node_index(height, leaf))), NODE_MIXED);
                pending |= siblings_at(height - 1u, hit_children(search, height, leaf));
                visits += 4u;
                if has(pending.x, PENDING_LEAVES) | has_one_body | all(pending == vec2(0u)) | (visits >= WALK_BUDGET) {
                    break;
                }
            }
        }
        // Shapes of one body never pair, and to visit them all would take quadratic time where they overlap.
        if has_one_body && proxies_body(nodes_shape(leaf)) == proxy.body {
            pending &= ~siblings_at(height - 1u, 0xfu);
        }
        if has(pending.x, PENDING_LEAVES) {
            leaf = take_next(&pending, leaf).y;
            let found = nodes_shape(leaf);
            if found != slot && !try_pair(slot, proxy, found) {
                pending = vec2(0u);
            }
        }
        if all(pending == vec2(0u)) | (visits >= WALK_BUDGET) {
            break;
        }
    }
    // The host uses the visits to decide when the tree is worth sorting.
    atomicAdd(&counters[VISITS], (visits + VISIT_UNIT / 2u) / VISIT_UNIT);
    if all(pending == vec2(0u)) {
        return end;
    }
    return take_next(&pending, leaf).y;
}
