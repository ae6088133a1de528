// What the three kernels that teleport assemblies share. An assembly is a body, its leader, with all that joints
// connect to it. Each kernel has one invocation per part, which is a body or a joint.
//
// The host lists every body and joint that may belong to an assembly. Only the GPU knows where they are, and which of
// the joints have just broken. So the GPU does the rest:
//   1. `edits/assembly_join` connects the bodies of the intact joints in the union-find forest.
//   2. `edits/assembly_follow` moves the parts that are connected to the leader, relative to the leader's old pose.
//   3. `edits/assembly_lead` moves the leader.
// The edits that follow wake all these bodies and make them active.
#import common/counts
#import common/for_each
#import common/forest
#import common/position
#import types/joint

#buffer read assembly_parts: array<AssemblyPart>
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return arrayLength(&assembly_parts);
}

// The rotation that takes the assembly to its new pose. The result is valid only until the leader has been moved.
fn assembly_rotation(part: AssemblyPart) -> vec4f {
    return normalize(compose(part.rotation, conjugate(bodies_rotation(part.leader))));
}

// Puts a body at `offset` from the leader's new origin, with this `rotation`. Its velocities are rotated by
// `delta_rotation`, or cleared if the assembly is to stop.
fn move_body(part: AssemblyPart, offset: vec3f, rotation: vec4f, delta_rotation: vec4f) {
    let slot = part.bodies.x;
    var body = bodies_at(slot);
    if has(body.flags, BODY_DEAD) {
        return;
    }
    body.cell = part.cell;
    body.offset = part.offset;
    body.rotation = rotation;
    body.flags = (body.flags | BODY_TELEPORTED) & ~(BODY_FROZEN | BODY_KNOWN_FROZEN);
    if any(offset != vec3(0.0)) {
        let is_in_world = displace(&body, offset);
        body.flags |= select(BODY_FROZEN, 0u, is_in_world);
    }
    set_bodies(slot, body);
    set_motions_linear(slot, select(rotate(delta_rotation, motions_linear(slot)), vec3(0.0), part.stops == 1u));
    set_motions_angular(slot, select(rotate(delta_rotation, motions_angular(slot)), vec3(0.0), part.stops == 1u));
}
