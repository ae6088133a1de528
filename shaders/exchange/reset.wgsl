// Resets the chosen worlds of a batch. One invocation is a slot number, both of a body and of a joint. If that slot's
// world is to be reset, it reads the saved start, and writes the body, its motion, a wake request if it sleeps, and the
// joint's state with no accumulated impulses.

#import common/wake_request
#import common/for_each
#import types/batch
#import types/joint

#buffer read resets: array<u32>
#column read starts: Start
#column read dynamics: Dynamics
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return max(tick.body_slots, tick.joint_slots);
}

fn reset_joint(slot: u32) {
    var state = joint_states_at(slot);
    state.linear = vec3(0.0);
    state.angular = vec3(0.0);
    // The next tick reads only the coordinate that counts whole turns, whichever that is.
    state.coordinates = vec3(state.start);
    state.axis_impulses = array<vec4f, JOINT_AXES>();
    state.integrals = array<f32, JOINT_AXES>();
    state.flags &= ~JOINT_OVERLOADED;
    if has(state.flags, JOINT_STARTS_OVERLOADED) {
        state.flags |= JOINT_OVERLOADED;
        set_count(OVERLOADS, 1u);
    }
    set_joint_states(slot, state);
}

// The flag BODY_RELEASED has the body's shapes paired afresh, which drops their manifolds.
fn reset_body(slot: u32) {
    var body = bodies_at(slot);
    if !has(body.flags, BODY_HAS_START) || !has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        return;
    }
    if has(body.flags, BODY_ASLEEP) {
        request_wake(body);
    }
    let start = starts_at(slot);
    let cleared = BODY_FROZEN | BODY_KNOWN_FROZEN | BODY_HAS_TARGET | BODY_READY_TO_SLEEP | BODY_SLEEP_REQUESTED;
    let flags = (body.flags | BODY_TELEPORTED | BODY_RELEASED) & ~cleared;
    let arm = rotate(start.rotation, dynamics_at(slot).center);
    set_bodies(slot, Body(start.cell, flags, start.offset, body.island, start.rotation, arm, 0.0));
    set_motions(slot, Motion(start.linear, start.angular, vec3(0.0), 0u, vec3(0.0), 0.0));
}

fn run(slot: u32) {
    let is_reset = resets[world_of(slot)] != 0u;
    if is_reset && slot < tick.joint_slots {
        reset_joint(slot);
    }
    if is_reset && slot < tick.body_slots {
        reset_body(slot);
    }
}
