// One invocation per part of an assembly that is teleported: step 2 of `edits/assembly`. Moves a body that is connected
// to the leader, or rotates the accumulated impulses of such a joint.
//
// Reads the union-find forest and the leader's old pose. Writes the body and its velocity, or the joint's state.
#import edits/assembly

#column read joints: Joint

// Only the impulses of rows that lie along the world's axes have to be rotated: see `joints/equality_rows`. The
// impulses of an assembly that stops were for a motion that it no longer has, and are cleared.
fn move_joint(part: AssemblyPart, delta_rotation: vec4f) {
    var state = joint_states_at(part.joint);
    let kind = joints_at(part.joint).kind;
    if kind == JOINT_SPHERICAL || kind == JOINT_REVOLUTE || kind == JOINT_WELD {
        state.linear = rotate(delta_rotation, state.linear);
    }
    if kind == JOINT_WELD || kind == JOINT_PRISMATIC {
        state.angular = rotate(delta_rotation, state.angular);
    }
    if part.stops == 1u {
        state.linear = vec3(0.0);
        state.angular = vec3(0.0);
        state.axis_impulses = array<vec4f, JOINT_AXES>();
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
    let delta_rotation = assembly_rotation(part);
    if part.joint != NONE {
        move_joint(part, delta_rotation);
    } else if slot != part.leader {
        let body = bodies_at(slot);
        let offset = rotate(delta_rotation, between(bodies_at(part.leader), body));
        move_body(part, offset, normalize(compose(delta_rotation, body.rotation)), delta_rotation);
    }
}
