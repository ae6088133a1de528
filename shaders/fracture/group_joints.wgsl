// One invocation per active joint, if anything breaks. Joins its bodies' groups: see `fracture/relief`.
//
// Reads the joint, its state and its bodies. Writes the forest, and the bodies' reliefs and verdicts.
#import common/counts
#import common/for_each
#import fracture/relief
#import types/joint

#column read kept_joints: u32
#column read joints: Joint
#column read joint_states: JointState
#column read bodies: Body

fn item_count() -> u32 {
    return count(HAS_BREAKS) * count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    let joint = joints_at(slot);
    if joint.kind == JOINT_GEAR || has(joint_states_flags(slot), JOINT_BROKEN) {
        return;
    }
    var body_flags = vec2(0u, bodies_flags(joint.body_b));
    if joint.body_a != NONE {
        body_flags.x = bodies_flags(joint.body_a);
    }
    for (var side = 0u; side < 2u; side++) {
        let body = select(joint.body_a, joint.body_b, side == 1u);
        if body != NONE && has(verdict_of(body), VERDICT_DIVIDED) {
            add_verdict(body, VERDICT_TIED);
        }
    }
    let is_dynamic = (body_flags & vec2(BODY_DYNAMIC)) != vec2(0u);
    link_bodies(select(vec2(NONE), vec2(joint.body_a, joint.body_b), is_dynamic), body_flags);
}
