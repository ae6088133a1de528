// A joint's load: what it has applied to body b in the tick's substeps so far, with the torque about the anchor.
#import types/joint

#column read_write joint_states: JointState

fn torque_so_far(slot: u32) -> vec3f {
    let torque = joint_states_torque(slot);
    return vec3(torque[0], torque[1], torque[2]);
}

fn set_load(slot: u32, linear: vec3f, about_anchor: vec3f) {
    set_joint_states_force(slot, linear);
    set_joint_states_torque(slot, array(about_anchor.x, about_anchor.y, about_anchor.z));
}

fn add_to_load(slot: u32, linear: vec3f, about_anchor: vec3f) {
    set_load(slot, joint_states_force(slot) + linear, torque_so_far(slot) + about_anchor);
}
