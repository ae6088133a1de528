// One invocation per projectile, before `finish/bodies`. Removes or sticks one that has struck in this tick, and moves
// one that is stuck along with what it is stuck in.
//
// Reads the projectile's strike, and both bodies with their start states. Writes the projectile with its body and
// motion, the active list, and with a `launch.mode` of one its previous pose.
#import common/position
#import common/state
#import projectiles/roster
#import types/drawing
#import types/scratch
#import types/shape

#column read dynamics: Dynamics
#column read start_states: StartState
#column write previous_poses: PreviousPose

// Notes where the projectile was in the other body's frame at the moment of the strike.
fn stick(slot: u32, shape: u32, time: f32) {
    let host_slot = shapes_body(shape);
    let host = bodies_at(host_slot);
    let host_start = start_states_at(host_slot);
    let start = start_states_at(slot);
    let into_host = conjugate(select(host.rotation, host_start.rotation, is_awake(host.flags)));
    let travel = (start.linear - f32(is_awake(host.flags)) * host_start.linear) * (time * tick.dt);
    projectiles[slot].shape = shape;
    let position = rotate(into_host, between(host, bodies_at(slot)) + travel);
    projectiles[slot].position = position - shapes_inner_center(shape);
    projectiles[slot].rotation = compose(into_host, start.rotation);
}

fn follow(slot: u32, old: Body) {
    let host_slot = shapes_body(projectiles[slot].shape);
    let host = bodies_at(host_slot);
    let motion = motions_at(host_slot);
    // The other body has been turned already, and `finish/bodies` has yet to move it.
    let host_arm = rotate(host.rotation, dynamics_center(host_slot));
    let lever = rotate(host.rotation, projectiles[slot].position + shapes_inner_center(projectiles[slot].shape));
    var body = old;
    body.flags = (old.flags & ~(BODY_DYNAMIC | BODY_ASLEEP | BODY_SLEPT)) | BODY_STUCK | BODY_LISTED;
    body.flags |= host.flags & BODY_TELEPORTED;
    body.cell = host.cell;
    body.offset = host.offset + lever;
    if has(host.flags, BODY_LISTED) {
        body.offset += motion.delta_position + host.arm - host_arm;
    }
    body.rotation = normalize(compose(host.rotation, projectiles[slot].rotation));
    body.arm = rotate(body.rotation, dynamics_center(slot));
    var followed = Motion();
    if is_awake(host.flags) {
        followed.linear = motion.linear + cross(motion.angular, lever + body.arm - host_arm);
        followed.angular = motion.angular;
    }
    list_body(slot, old.flags);
    set_bodies(slot, body);
    set_motions(slot, followed);
    if launch.mode == 1u && !has(old.flags, BODY_LISTED) {
        set_previous_poses(slot, PreviousPose(old.cell, tick_stamp(), old.offset, old.rotation));
    }
}

fn run(item: u32) {
    let slot = roster[item].body;
    let body = bodies_at(slot);
    let strike = atomicExchange(&projectiles[slot].strike, 0u);
    let time = bitcast<f32>(~atomicExchange(&projectiles[slot].time, 0u));
    atomicStore(&projectiles[slot].striker, 0u);
    if strike != 0u {
        let shape = strike & ((1u << STRIKE_SHAPE_BITS) - 1u);
        // Another projectile is about to change too, so nothing sticks in one.
        if roster[item].sticks == 1u && !has(shapes_flags(shape), SHAPE_PROJECTILE) {
            stick(slot, shape, time);
            follow(slot, body);
        } else {
            remove(slot, body.flags);
        }
    } else if has(body.flags, BODY_STUCK) {
        if has(bodies_flags(shapes_body(projectiles[slot].shape)), BODY_LISTED) {
            follow(slot, body);
        }
    }
}
