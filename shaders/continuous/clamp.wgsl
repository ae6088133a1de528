// One invocation per suspect shape, of which the first to come acts for its body. Takes that back to where
// it was told to stop, and from there along with the obstacle. It keeps its velocity, so the next tick's
// manifold deals the blow.
//
// A thin body is stuck if its manifolds have had that chance and it still cannot move at all, as when one end of a needle is
// in the floor and its middle falls on it. Left with the same pose and velocity, it would be stuck in every later tick.
// So it stops closing on the obstacle, and takes its spin. It also keeps its turn if that moves no heart, which levers the end out.
#import common/for_each
#import common/inertia
#import continuous/course

#column read dynamics: Dynamics

// In radians a tick. An obstacle that turns faster overtakes the bodies that it strikes, and they are not stuck.
const STEADY_TURN: f32 = 0.1;

fn item_count() -> u32 {
    return count(CLAMPED_SHAPES);
}

fn run(item: u32) {
    let slot = shapes_at(swept_shapes_at(item)).body;
    let stop = ~atomicExchange(&claims[slot].stop, 0u);
    if stop == NONE {
        return;
    }
    let body = bodies_at(slot);
    let own = course_of(slot, body);
    let obstacle = select(extractBits(stop, 0u, BODY_BITS), 0u, launch.index == STATIC_ROUND);
    let time = f32(stop - obstacle) / 4294967296.0;
    var shift = time * own.shift;
    var rotation = rotation_at(own, time);

    // Another bullet may be halted in this very dispatch, so none is followed.
    let is_carried = (launch.index == KINEMATIC_ROUND) | ((launch.index == 0u) & !has(bodies_flags(obstacle), BODY_BULLET));
    var carried = Twist();
    if is_carried {
        let theirs = course_of(obstacle, body);
        shift = point_at(theirs, seen_from(theirs, own.pivot + shift, time), 1.0) - own.pivot;
        rotation = compose(rotation_by((1.0 - time) * theirs.turn), rotation);
        carried = Twist(shift / tick.dt, theirs.turn / tick.dt);
    }

    let votes = atomicAnd(&claims[slot].votes, ~VOTE_STUCK);
    let normal = unpacked_normal(atomicExchange(&claims[slot].stuck_normal, 0u));
    let is_steady = launch.index == STATIC_ROUND || (is_carried && length(carried.angular) * tick.dt < STEADY_TURN);
    if has(votes, VOTE_STUCK) && is_steady {
        let locks = dynamics_at(slot).locks;
        let velocity = motions_linear(slot);
        set_motions_linear(slot, velocity - normal * min(dot(velocity - carried.linear, normal), 0.0) * free_to_move(locks));
        set_motions_angular(slot, select(motions_angular(slot), carried.angular, free_to_turn(locks) > vec3(0.0)));
        rotation = select(body.rotation, rotation, has(votes, VOTE_OFF_CENTER));
    }
    set_motions_shift(slot, shift);
    set_motions_turn(slot, turn_of(compose(rotation, conjugate(own.rotation))));
    set_bodies_rotation(slot, normalize(rotation));
}
