// What the kernels that move assemblies share. Each has one invocation per part.
//
// The host lists every body and joint that may belong to an assembly. Only the GPU knows where they are, and which of
// the joints have just broken. So it joins the bodies of the joints that are whole, moves those that end up with the
// leader, and moves the leader last. The edits that follow wake and list them all.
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

// The rotation that takes the assembly to its new pose. It holds until the leader has been moved.
fn turn_of_assembly(part: AssemblyPart) -> vec4f {
    return normalize(compose(part.rotation, conjugate(bodies_rotation(part.leader))));
}

// Puts a body at `offset` from the leader's new origin, and turns its velocities or stops it.
fn carry(part: AssemblyPart, offset: vec3f, rotation: vec4f, turn: vec4f) {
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
    set_motions_linear(slot, select(rotate(turn, motions_linear(slot)), vec3(0.0), part.stops == 1u));
    set_motions_angular(slot, select(rotate(turn, motions_angular(slot)), vec3(0.0), part.stops == 1u));
}
