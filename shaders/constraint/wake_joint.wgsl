// What any change to a joint entails: the joint enters the active list, and its sleeping bodies are asked to wake.
#import common/wake_request
#import common/for_each
#import types/joint

#column read bodies: Body
#column read_write joint_states: JointState
#column read_write listed_joints: u32

// `body` may be NONE, which stands for the world.
fn wake_body(body: u32) {
    if body != NONE && is_dynamic_sleeper(bodies_flags(body)) {
        request_wake(bodies_at(body));
    }
}

fn wake_joint(slot: u32) {
    if joint_states_is_listed(slot) == 0u {
        set_listed_joints(take_place(LISTED_JOINTS), slot);
        set_joint_states_is_listed(slot, 1u);
    }
    wake_joint_bodies(slot);
}

// An empty slot or a broken joint holds no body, and so wakes none.
fn wake_joint_bodies(slot: u32) {
    if (joint_states_flags(slot) & (JOINT_IN_USE | JOINT_BROKEN)) == JOINT_IN_USE {
        wake_body(joint_states_body_a(slot));
        wake_body(joint_states_body_b(slot));
    }
}
