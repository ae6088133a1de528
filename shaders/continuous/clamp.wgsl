// One invocation per shape in `swept_shapes`, after `continuous/sweep`. The first shape of a body to run reads and
// clears the body's time of impact in `claims`, and acts for the body. It reads the paths of the body and the obstacle,
// and writes the body's rotation, its displacement over the tick, and its velocity if it is stuck.
//
// The body goes back to where it was at the time of impact, and from there moves along with the obstacle. It keeps its
// velocity, so the next tick's manifold deals the blow.
//
// A thin body is stuck if its manifolds have had that chance and it still cannot move at all, as when one end of a
// needle is in the floor and its middle falls on it. Left with the same pose and velocity, it would be stuck in every
// later tick. So it stops closing on the obstacle, and takes the obstacle's spin. It also keeps the whole rotation that
// the solver gave it, which levers the end out, unless that would take the inner centre of a shape into a surface.
#import common/for_each
#import common/inertia
#import continuous/path

#column read dynamics: Dynamics

// In radians a tick. An obstacle that turns faster overtakes the bodies that it strikes, and they are not stuck.
const MAX_STEADY_ROTATION: f32 = 0.1;

fn item_count() -> u32 {
    return count(CLAMPED_SHAPES);
}

fn run(item: u32) {
    let slot = shapes_at(swept_shapes_at(item)).body;
    let packed = atomicExchange(&claims[slot].stop, NO_IMPACT);
    if packed == NO_IMPACT {
        return;
    }
    let impact = unpack_impact(packed);
    let time = impact.time;
    let body = bodies_at(slot);
    let path = path_of(slot, body);
    var translation = time * path.translation;
    var rotation = rotation_at(path, time);

    // An obstacle that is a bullet may be clamped in this very dispatch, so a body does not follow one.
    let follows_obstacle = (launch.index == OBSTACLE_KINEMATIC)
        | ((launch.index == OBSTACLE_DYNAMIC) & !has(bodies_flags(impact.obstacle), BODY_BULLET));
    var carried = Twist();
    if follows_obstacle {
        let obstacle_path = path_of(impact.obstacle, body);
        let on_obstacle = to_body_frame(obstacle_path, path.center_of_mass + translation, time);
        translation = point_at(obstacle_path, on_obstacle, 1.0) - path.center_of_mass;
        rotation = compose(rotation_by((1.0 - time) * obstacle_path.delta_rotation), rotation);
        carried = Twist(translation / tick.dt, obstacle_path.delta_rotation / tick.dt);
    }

    let votes = atomicAnd(&claims[slot].votes, ~VOTE_STUCK);
    let normal = unpacked_normal(atomicExchange(&claims[slot].stuck_normal, 0u));
    let is_steady = launch.index == OBSTACLE_STATIC
        || (follows_obstacle && length(carried.angular) * tick.dt < MAX_STEADY_ROTATION);
    if has(votes, VOTE_STUCK) && is_steady {
        let locks = dynamics_at(slot).locks;
        let velocity = motions_linear(slot);
        let closing_velocity = normal * min(dot(velocity - carried.linear, normal), 0.0);
        set_motions_linear(slot, velocity - closing_velocity * free_to_move(locks));
        set_motions_angular(slot, select(motions_angular(slot), carried.angular, free_to_turn(locks) > vec3(0.0)));
        rotation = select(body.rotation, rotation, has(votes, VOTE_TURN_BLOCKED));
    }
    set_motions_delta_position(slot, translation);
    set_motions_delta_angle(slot, turn_of(compose(rotation, conjugate(path.start_rotation))));
    set_bodies_rotation(slot, normalize(rotation));
}
