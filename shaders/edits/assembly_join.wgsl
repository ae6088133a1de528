// One invocation per part of an assembly that is teleported: step 1 of `edits/assembly`. Connects the two bodies of an
// intact joint.
//
// Reads the flags of the joint and of its bodies. Writes the union-find forest.
#import edits/assembly

fn run(item: u32) {
    let part = assembly_parts[item];
    if part.joint == NONE {
        return;
    }
    let has_dead_body = has(bodies_flags(part.bodies.x) | bodies_flags(part.bodies.y), BODY_DEAD);
    if !has_dead_body && !has(joint_states_flags(part.joint), JOINT_BROKEN) {
        join(part.bodies.x, part.bodies.y);
    }
}
