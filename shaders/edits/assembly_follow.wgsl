// One invocation per part of an assembly that is moved. Moves a body that is joined to the leader, or turns the
// impulses of such a joint.
#import edits/assembly

#column read joints: Joint

// Only the impulses that `lock_of` keeps in the world's axes have to turn. Those of an assembly that stops were for a
// motion that it no longer has.
fn carry_joint(part: AssemblyPart, turn: vec4f) {
    var state = joint_states_at(part.joint);
    let kind = joints_at(part.joint).kind;
    if kind == JOINT_SPHERICAL || kind == JOINT_REVOLUTE || kind == JOINT_WELD {
        state.linear = rotate(turn, state.linear);
    }
    if kind == JOINT_WELD || kind == JOINT_PRISMATIC {
        state.angular = rotate(turn, state.angular);
    }
    if part.stops == 1u {
        state.linear = vec3(0.0);
        state.angular = vec3(0.0);
        state.holds = array<vec4f, JOINT_AXES>();
        state.integrals = array<f32, JOINT_AXES>();
    }
    set_joint_states(part.joint, state);
}

fn run(item: u32) {
    let part = assembly_parts[item];
    let slot = part.bodies.x;
    if root_of(slot) != root_of(part.leader) {
        return;
    }
    let turn = turn_of_assembly(part);
    if part.joint != NONE {
        carry_joint(part, turn);
    } else if slot != part.leader {
        let body = bodies_at(slot);
        carry(part, rotate(turn, between(bodies_at(part.leader), body)), normalize(compose(turn, body.rotation)), turn);
    }
}
