// One invocation per candidate, if an island has been asked to wake or a resting shape has been edited. A dormant pair
// that is disturbed goes to `woken_pairs`, which is the active list whose counter is `launch.index`. If the stage goes
// by the rest index, the pair leaves a hole in the dormant list, which is marked as dead. Otherwise every pair that is
// not disturbed goes to `undisturbed_pairs`, from which `wake/put_back` returns it.
//
// Reads the pair, its proxies and their bodies, and the shape and tree of a height field that has changed. Writes the
// three lists.
#import common/state
#import geometry/concave
#import types/body
#import types/contact
#import types/shape
#import wake/candidates

#column read_write dormant_pairs: Pair
#column read proxies: Proxy
#column read bodies: Body
#column read shapes: Shape
#column read_write woken_pairs: Pair
#column read_write undisturbed_pairs: Pair

fn item_count() -> u32 {
    return count(ALL_DORMANT_PAIRS);
}

fn is_disturbed(shape: u32) -> bool {
    let flags = bodies_flags(proxies_body(shape));
    return has(proxies_flags(shape), PROXY_EDITED) || is_awake(flags) || has(flags, BODY_WOKE);
}

// Whether the pair's second shape lies over or under a part of the first, a height field, that this tick has changed.
// The host marks the nodes over such a part with `tick.number + 1`, so the search descends only into those.
fn is_over_changed_ground(pair: Pair) -> bool {
    let body = bodies_at(shapes_at(pair.a).body);
    let ground = concave_of(shapes_at(pair.a), vec3f(body.cell) * tick.cell_size + body.offset, body.rotation);
    let proxy = proxies_at(pair.b);
    let half = 0.5 * (proxy.upper - proxy.lower);
    let half_axes = mat3x3(half.x, 0.0, 0.0, 0.0, half.y, 0.0, 0.0, 0.0, half.z);
    // This is the second shape's box in the height field's frame, stretched without end up and down.
    let footprint = widen(concave_local_bounds(ground, proxy.lower + half, half_axes, 0.0), vec3(0.0, FAR, 0.0));
    var leaf = 0u;
    var height = ground.height;
    while leaf < ground.leaves {
        let has_changed = geometry_pool_at(node_record(ground, height, leaf) + 1u).data == tick.number + 1u;
        let is_hit = has_changed && overlaps(footprint, node_bounds(ground, height, leaf));
        if is_hit && height == 0u {
            return true;
        }
        advance_traversal(&leaf, &height, is_hit, ground.height);
    }
    return false;
}

fn run(place: u32) {
    let index = candidate(place, RESTING_PAIR);
    if index == NONE {
        return;
    }
    var pair = dormant_pairs_at(index);
    if has(pair.link, PAIR_DEAD) {
        return;
    }
    if CONCAVE && has(proxies_flags(pair.a), PROXY_RESHAPED) && is_over_changed_ground(pair) {
        pair.slack = STALE;
    }
    let wakes = is_disturbed(pair.a) || is_disturbed(pair.b) || pair.slack == STALE;
    if wakes && is_first_to_wake(RESTING_PAIR, index) {
        set_woken_pairs(take_place(launch.index), pair);
        set_dormant_pairs_link(index, PAIR_DEAD | NO_MANIFOLD);
        atomicAdd(&counters[DORMANT_HOLES], 1u);
    }
    if !wakes && sizes.wakes_by_index == 0u {
        set_undisturbed_pairs(take_place(UNDISTURBED_PAIRS), pair);
    }
}
