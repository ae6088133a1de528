// One invocation per part of an assembly that is moved. Joins the bodies of a joint that is whole.
#import edits/assembly

fn run(item: u32) {
    let part = assembly_parts[item];
    if part.joint == NONE {
        return;
    }
    let has_dead_body = has(bodies[part.bodies.x].flags | bodies[part.bodies.y].flags, BODY_DEAD);
    if !has_dead_body && !has(joint_states[part.joint].flags, JOINT_BROKEN) {
        join(part.bodies.x, part.bodies.y);
    }
}
