// One invocation per suspect shape, of which the first to come acts for its body. Takes that back to where
// it was told to stop, and from there along with the obstacle. It keeps its velocity, so the next tick's
// manifold deals the blow.
#import common/for_each
#import continuous/course

fn item_count() -> u32 {
    return count(HALTING);
}

fn run(item: u32) {
    let slot = shapes_at(swept_shapes[item]).body;
    let stop = ~atomicExchange(&claims[slot].stop, 0u);
    if stop == NONE {
        return;
    }
    let body = bodies[slot];
    let own = course_of(slot, body);
    let obstacle = select(extractBits(stop, 0u, BODY_BITS), 0u, launch.index == STATIC_ROUND);
    let time = f32(stop - obstacle) / 4294967296.0;
    var shift = time * own.shift;
    var rotation = rotation_at(own, time);

    // Another bullet may be halted in this very dispatch, so none is followed.
    let is_carried = (launch.index == KINEMATIC_ROUND) | ((launch.index == 0u) & !has(bodies[obstacle].flags, BODY_BULLET));
    if is_carried {
        let theirs = course_of(obstacle, body);
        shift = point_at(theirs, seen_from(theirs, own.pivot + shift, time), 1.0) - own.pivot;
        rotation = compose(rotation_by((1.0 - time) * theirs.turn), rotation);
    }
    motions[slot].shift = shift;
    motions[slot].turn = turn_of(compose(rotation, conjugate(own.rotation)));
    bodies[slot].rotation = normalize(rotation);
}
