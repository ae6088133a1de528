// What any change to a joint does: lists it, and wakes its bodies.
#import common/wake_request
#import common/for_each
#import types/joint

var<storage> bodies: array<Body>;
var<storage, read_write> joint_states: array<JointState>;
var<storage, read_write> listed_joints: array<u32>;

fn wake_body(body: u32) {
    if body != NONE && is_dynamic_sleeper(bodies[body].flags) {
        request_wake(bodies[body]);
    }
}

fn wake_joint(slot: u32) {
    if joint_states[slot].is_listed == 0u {
        listed_joints[take_place(LISTED_JOINTS)] = slot;
        joint_states[slot].is_listed = 1u;
    }
    wake_joint_bodies(slot);
}

fn wake_joint_bodies(slot: u32) {
    if (joint_states[slot].flags & (JOINT_IN_USE | JOINT_BROKEN)) == JOINT_IN_USE {
        wake_body(joint_states[slot].body_a);
        wake_body(joint_states[slot].body_b);
    }
}
