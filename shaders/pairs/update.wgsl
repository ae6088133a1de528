// One invocation per pair in `pairs`, old or new. It reads the pair's proxies and shape motions, and writes the pair
// to `kept_pairs`, or to `dormant_pairs` if nothing in it is awake.
//
// A pair's slack is how far its shapes can move past each other before the narrow phase has to look again. The last
// tick's motion is taken off the slack, and a pair that has none left goes into one of the narrow phase's `queues`.
//
// A pair whose boxes no longer overlap is kept for one last tick, marked as dead, so that later stages can free its
// manifold and end its contact.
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
#column read shape_motions: ShapeMotion
#column read_write kept_pairs: Pair
#column read_write queues: u32
#column read_write dormant_pairs: Pair

fn item_count() -> u32 {
    return count(PAIRS) + count(NEW_PAIRS);
}

// `bounds/update` has written the record of every shape that may have moved. Any other shape is at rest.
fn motion_of_shape(shape: u32, body: u32) -> ShapeMotion {
    let motion = shape_motions_at(shape);
    if motion.stamp == tick_stamp() {
        return motion;
    }
    return ShapeMotion(vec3(0.0), 0u, vec3(0.0), bodies_flags(body), vec3(0.0), proxies_kind(shape), vec3(0.0));
}

// How far a body carried a point in the last tick.
struct PointMotion {
    // This is exact to first order in the body's rotation.
    displacement: vec3f,
    // A bound on the length of the higher-order terms.
    error: f32,
}

fn point_motion(motion: ShapeMotion, point: vec3f) -> PointMotion {
    let lever = point - motion.center_of_mass;
    let displacement = motion.delta_position + cross(motion.delta_angle, lever);
    return PointMotion(displacement, 0.5 * length_squared(motion.delta_angle) * length(lever));
}

// Returns a bound on how much the distance between two shapes changed in the last tick. That distance changes no faster
// than the points of the smaller shape move past the larger, and those points lie in a ball around the smaller box.
fn relative_motion(a: Bounds, motion_a: ShapeMotion, b: Bounds, motion_b: ShapeMotion) -> f32 {
    let squared_size_a = length_squared(a.upper - a.lower);
    let squared_size_b = length_squared(b.upper - b.lower);
    let center = 0.5 * select(b.lower + b.upper, a.lower + a.upper, squared_size_a < squared_size_b);
    let radius = 0.5 * sqrt(min(squared_size_a, squared_size_b));
    let with_a = point_motion(motion_a, center);
    let with_b = point_motion(motion_b, center);
    let at_center = distance(with_a.displacement, with_b.displacement) + with_a.error + with_b.error;
    return at_center + distance(motion_a.delta_angle, motion_b.delta_angle) * radius;
}

// Returns the queue of the cheapest kernel that finds an axis for these two kinds of shape. They are in a pair's
// order, so the rank of `a` is no lower than that of `b`.
fn queue_for(a: u32, b: u32) -> u32 {
    if a == SHAPE_CONCAVE {
        return QUEUE_CONCAVE;
    }
    if a == SHAPE_BOX && b == SHAPE_BOX {
        return QUEUE_BOXES;
    }
    let of_cores = select(QUEUE_CORES, QUEUE_ROUND_CORES, shape_is_round(b));
    return select(of_cores, QUEUE_SIMPLE, shape_is_round(a) || (b == SHAPE_SPHERE && shape_is_box(a)));
}

// A GPU merges the appends of a subgroup into one atomic only if its compiler can see that they go to one counter. So
// each queue has a branch of its own.
fn take_place_in_queue(queue: u32) -> u32 {
    if queue == QUEUE_BOXES {
        return take_place(QUEUE_BOXES);
    } else if queue == QUEUE_SIMPLE {
        return take_place(QUEUE_SIMPLE);
    } else if queue == QUEUE_CORES {
        return take_place(QUEUE_CORES);
    } else if queue == QUEUE_ROUND_CORES {
        return take_place(QUEUE_ROUND_CORES);
    }
    return take_place(QUEUE_CONCAVE);
}

fn run(item: u32) {
    var pair = pairs_at(item);
    if has(pair.link, PAIR_DEAD) {
        return;
    }
    let a = proxies_at(pair.a);
    let b = proxies_at(pair.b);
    let box_a = Bounds(a.lower, a.upper);
    let box_b = Bounds(b.lower, b.upper);
    let motion_a = motion_of_shape(pair.a, a.body);
    let motion_b = motion_of_shape(pair.b, b.body);
    let either = a.flags | b.flags;
    let is_old = item < sizes.old_pairs;
    // PROXY_FRESH makes the search find all of a proxy's pairs again, so its old ones end.
    let dies = (is_old && has(either, PROXY_FRESH)) || !overlaps(box_a, box_b);
    let is_edited = has(either, PROXY_EDITED) || has(motion_a.body_flags | motion_b.body_flags, BODY_TELEPORTED);
    let is_active = is_awake(motion_a.body_flags) || is_awake(motion_b.body_flags);
    if is_old && !dies && !is_edited && pair.slack > STALE && !is_active {
        set_dormant_pairs(take_place(DORMANT_PAIRS), pair);
        return;
    }
    if is_dynamic_sleeper(motion_a.body_flags) || is_dynamic_sleeper(motion_b.body_flags) {
        set_count(BESIDE_SLEEPERS, 1u);
    }
    if dies {
        pair.link |= PAIR_DEAD | PAIR_PARTED;
        atomicAdd(&counters[DEAD_PAIRS], 1u);
    }

    pair.slack -= relative_motion(box_a, motion_a, box_b, motion_b);
    pair.slack = select(pair.slack, STALE, is_edited);
    let place = take_place(KEPT_PAIRS);
    set_kept_pairs(place, pair);

    // The slack also has to cover this tick's travel, unless a manifold already holds the shapes apart. A manifold with
    // a concave shape does not count, since the travel may reach other triangles.
    let is_blocked = manifold_of(pair.link) != NO_MANIFOLD && motion_a.kind != SHAPE_CONCAVE;
    let coming_travel = select(distance(motion_a.linear, motion_b.linear) * tick.dt, 0.0, is_blocked);
    if !dies && (pair.slack <= coming_travel || has(either, PROXY_SPINS | PROXY_RESHAPED) || tick.reexamine == 1u) {
        let queue = queue_for(motion_a.kind, motion_b.kind);
        set_queues(queue_slot(queue, take_place_in_queue(queue)), place);
    }
}
