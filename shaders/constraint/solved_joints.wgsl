// Which of the active joints the solver works on.
#import constraint/joint_bodies

#column read joint_states: JointState

fn is_broken(slot: u32) -> bool {
    return has(joint_states_flags(slot), JOINT_BROKEN);
}

// A joint is solved if it is unbroken, has an awake dynamic body, and has no dead or disabled one.
fn is_solved(slot: u32, joint: Joint) -> bool {
    let body_flags = flags_of_bodies(joint_bodies(joint));
    let has_broken_partner = joint.kind == JOINT_GEAR && (is_broken(joint.partners.x) || is_broken(joint.partners.y));
    let is_intact = joint.kind != JOINT_NONE && !is_broken(slot) && !has_broken_partner;
    let has_absent_body = any(each_has(body_flags, BODY_DEAD | BODY_DISABLED));
    let has_awake_body = any(each_has(body_flags, BODY_DYNAMIC) & !each_has(body_flags, BODY_ASLEEP));
    return is_intact && !has_absent_body && has_awake_body;
}
