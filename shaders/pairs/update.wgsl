// One invocation per active pair. Charges the last tick's relative motion to its slack, and queues it for
// the narrow phase once that is spent. A pair with nothing awake in it goes dormant. One whose boxes have
// parted stays for a last tick, dead, so that later stages can free its manifold and end its contact.
#import common/counters
#import common/for_each
#import common/queues
#import common/state
#import geometry/bounds
#import types/body
#import types/contact
#import types/shape

#column read pairs: Pair
#column read proxies: Proxy
#column read bodies: Body
#column read motions: Motion
#column read_write kept_pairs: Pair
#column read_write queues: u32
#column read_write dormant_pairs: Pair

fn item_count() -> u32 {
    return count(PAIRS) + count(NEW_PAIRS);
}

// How far a body carried `point` in the last tick, to first order, and in `w` a bound on the rest.
fn carried(body: Body, motion: Motion, point: vec3f) -> vec4f {
    let lever = point - vec3f(body.cell) * tick.cell_size - body.offset - body.arm;
    return vec4(motion.shift + cross(motion.turn, lever), 0.5 * length_squared(motion.turn) * length(lever));
}

// The queue of the cheapest kernel that can part these kinds of shape, where `a >= b`.
fn queue_for(a: u32, b: u32) -> u32 {
    if a == SHAPE_CONCAVE {
        return QUEUE_CONCAVE;
    }
    if a == SHAPE_BOX && b == SHAPE_BOX {
        return QUEUE_BOXES;
    }
    let of_cores = select(QUEUE_CORES, QUEUE_ROUND_CORES, b <= SHAPE_CAPSULE);
    return select(of_cores, QUEUE_SIMPLE, a <= SHAPE_CAPSULE || (b == SHAPE_SPHERE && a < SHAPE_HULL));
}

fn run(item: u32) {
    var pair = pairs_at(item);
    if has(pair.link, PAIR_DEAD) {
        return;
    }
    let a = proxies_at(pair.a);
    let b = proxies_at(pair.b);
    let body_a = bodies_at(a.body);
    let body_b = bodies_at(b.body);
    let is_old = item < sizes.old_pairs;
    let dies = (is_old && has(a.flags | b.flags, PROXY_FRESH)) || !overlaps(Bounds(a.lower, a.upper), Bounds(b.lower, b.upper));
    let disturbed = has(a.flags | b.flags, PROXY_EDITED) || has(body_a.flags | body_b.flags, BODY_TELEPORTED);
    if is_old && !dies && !disturbed && pair.slack > STALE && !is_awake(body_a.flags) && !is_awake(body_b.flags) {
        set_dormant_pairs(take_place(DORMANT_PAIRS), pair);
        return;
    }
    if is_dynamic_sleeper(body_a.flags) || is_dynamic_sleeper(body_b.flags) {
        set_count(BESIDE_SLEEPERS, 1u);
    }
    if dies {
        pair.link |= PAIR_DEAD | PAIR_PARTED;
        atomicAdd(&counters[DEAD_PAIRS], 1u);
    }

    // The distance between two shapes changes no faster than the points of the smaller move past the larger.
    let diagonals = vec2(length_squared(a.upper - a.lower), length_squared(b.upper - b.lower));
    let center = 0.5 * select(b.lower + b.upper, a.lower + a.upper, diagonals.x < diagonals.y);
    let reach = 0.5 * sqrt(min(diagonals.x, diagonals.y));
    let motion_a = motions_at(a.body);
    let motion_b = motions_at(b.body);
    let by_a = carried(body_a, motion_a, center);
    let by_b = carried(body_b, motion_b, center);
    pair.slack -= distance(by_a.xyz, by_b.xyz) + by_a.w + by_b.w + distance(motion_a.turn, motion_b.turn) * reach;

    // A convex pair's manifold already stands in the way of what is coming. A level has other triangles.
    let is_covered = manifold_of(pair.link) != NO_MANIFOLD && a.kind != SHAPE_CONCAVE;
    let coming = select(distance(motion_a.linear, motion_b.linear) * tick.dt, 0.0, is_covered);
    pair.slack = select(pair.slack, STALE, disturbed);
    let place = take_place(KEPT_PAIRS);
    set_kept_pairs(place, pair);
    if !dies && (pair.slack <= coming || has(a.flags | b.flags, PROXY_SPINS | PROXY_RESHAPED) || tick.reexamine == 1u) {
        let queue = queue_for(a.kind, b.kind);
        set_queues(queue_slot(queue, take_place(queue)), place);
    }
}
