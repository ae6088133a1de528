// Ends a skipped tick for the bodies. One invocation is a body of the active list. It reads the body, its motion, its
// load and its dynamics. It writes the body, its motion, its report and the next tick's list, and clears its `claims`.
//
// The body stays where it is. The forces that were applied for this tick become the impulse that they would have given,
// so that no edit is lost.
#import common/end_of_tick
#import common/for_each
#import common/inertia
#import common/speed

#column read dynamics: Dynamics
#column read_write motions: Motion
#column read loads: Load

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    var body = bodies_at(slot);
    var motion = motions_at(slot);
    if is_pushable(body.flags) && is_awake(body.flags) {
        let properties = dynamics_at(slot);
        let inertia = world_inertia(body, properties);
        let load = loads_at(slot);
        motion.linear += linear_response(inertia) * load.force * tick.dt;
        motion.angular += angular_response(inertia) * load.torque * tick.dt;
        if !is_finite(motion.linear) || !is_finite(motion.angular) {
            body.flags |= BODY_FROZEN;
            motion = Motion();
        }
        motion.linear = clamp_length(motion.linear, min(properties.max_speed, tick.max_speed));
        motion.angular = clamp_length(motion.angular, spin_cap(properties));
    }
    // The next tick's sensors look back along a body's last motion. That motion is forgotten if the body is not awake
    // or has been teleported.
    if !is_awake(body.flags) || has(body.flags, BODY_TELEPORTED) {
        motion.delta_position = vec3(0.0);
        motion.delta_angle = vec3(0.0);
    }
    // The solver would have cleared the pseudo-velocity of these bodies.
    if !is_pushable(body.flags) || !is_awake(body.flags) || has(body.flags, BODY_TELEPORTED) {
        motion.pseudo_velocity = 0u;
    }
    set_motions(slot, motion);
    end_tick(slot, body, motion, BODY_OF_ONE_TICK & ~BODY_REQUESTS);
}
