// One invocation per part of an assembly that is moved. Moves the leader, and leaves the forest empty for its next use.
#import edits/assembly

fn run(item: u32) {
    let part = assembly_parts[item];
    if part.joint != NONE {
        return;
    }
    atomicStore(&claims[part.bodies.x].parent, 0u);
    if part.bodies.x == part.leader {
        carry(part, vec3(0.0), part.rotation, turn_of_assembly(part));
    }
}
