// One invocation per dormant pair, if anything that was at rest has stirred. Returns the pair to the list
// that the counter `launch.index` measures if it is affected, and otherwise sets it aside.
#import common/counters
#import common/for_counted
#import common/state
#import geometry/concave
#import types/body
#import types/contact
#import types/shape

#column read dormant_pairs: Pair
#column read proxies: Proxy
#column read bodies: Body
#column read shapes: Shape
#column read_write woken_pairs: Pair
#column read_write undisturbed_pairs: Pair

fn item_count() -> u32 {
    return count(DORMANT_PAIRS);
}

fn stirs(shape: u32) -> bool {
    let flags = bodies_flags(proxies_body(shape));
    return has(proxies_flags(shape), PROXY_EDITED) || is_awake(flags) || has(flags, BODY_WOKE);
}

// Whether the second shape lies over or under a part of the first, a height field, that this tick has
// changed. Such nodes bear the tick's number.
fn is_on_new_ground(pair: Pair) -> bool {
    let body = bodies_at(shapes_at(pair.a).body);
    let l = concave_of(shapes_at(pair.a), vec3f(body.cell) * tick.cell_size + body.offset, body.rotation);
    let proxy = proxies_at(pair.b);
    let half = 0.5 * (proxy.upper - proxy.lower);
    let half_axes = mat3x3(half.x, 0.0, 0.0, 0.0, half.y, 0.0, 0.0, 0.0, half.z);
    let column = widen(concave_local_bounds(l, proxy.lower + half, half_axes, 0.0), vec3(0.0, FAR, 0.0));
    var leaf = 0u;
    var tier = l.height;
    while leaf < l.leaves {
        let hit = geometry_pool_at(node_record(l, tier, leaf) + 1u).data == tick.number + 1u && overlaps(column, node_bounds(l, tier, leaf));
        if hit && tier == 0u {
            return true;
        }
        advance_traversal(&leaf, &tier, hit, l.height);
    }
    return false;
}

fn run(item: u32) {
    var pair = dormant_pairs_at(item);
    if CONCAVE && has(proxies_flags(pair.a), PROXY_RESHAPED) && is_on_new_ground(pair) {
        pair.slack = STALE;
    }
    if stirs(pair.a) || stirs(pair.b) || pair.slack == STALE {
        set_woken_pairs(take_place(launch.index), pair);
    } else {
        set_undisturbed_pairs(take_place(UNDISTURBED_PAIRS), pair);
    }
}
