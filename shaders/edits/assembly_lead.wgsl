// One invocation per part of an assembly that is teleported: step 3 of `edits/assembly`. Moves the leader, and leaves
// the union-find forest empty for its next use.
//
// Reads the part. Clears each body's parent in the forest, and writes the leader and its velocity.
#import edits/assembly

fn run(item: u32) {
    let part = assembly_parts[item];
    if part.joint != NONE {
        return;
    }
    atomicStore(&claims[part.bodies.x].parent, 0u);
    if part.bodies.x == part.leader {
        move_body(part, vec3(0.0), part.rotation, assembly_rotation(part));
    }
}
