// Gives the bodies that struck a breaking carrier the impulses back that its bonds could not take: see
// `fracture/response`. They stay where the solver stopped them, and go on from there in the next tick.
//
// A body that dealt its blow alone gets that impulse exactly. But a light body may only have passed a blow on, as a
// wheel does for its car, or rubble for the ball behind it. So bodies are joined into a *group* by their joints, and by
// each contact whose impulse was more than one of its bodies took up itself. Every body of a group goes the same
// fraction of the way back to the velocity that it began the tick with. Whatever momentum that leaves over is spread
// evenly over the group, unless the group was pressed against something that cannot yield.
#import common/forest
#import common/state
#import fracture/verdict

#buffer read_write reliefs: array<Relief>

// Whether a body gets impulses back as itself, and not through its fragments.
fn is_relieved(slot: u32, body_flags: u32) -> bool {
    return is_pushable(body_flags) && is_awake(body_flags) && !has(verdict_of(slot), VERDICT_DIVIDED);
}

fn is_linked(slot: u32) -> bool {
    return has(atomicLoad(&reliefs[slot].flags), RELIEF_LINKED);
}

// Notes that a blow may have passed between two bodies. One that is not dynamic is NONE.
fn link_bodies(bodies: vec2u, body_flags: vec2u) {
    let takes_part = vec2(
        bodies.x != NONE && is_relieved(bodies.x, body_flags.x),
        bodies.y != NONE && is_relieved(bodies.y, body_flags.y),
    );
    if all(takes_part) {
        atomicOr(&reliefs[bodies.x].flags, RELIEF_LINKED);
        atomicOr(&reliefs[bodies.y].flags, RELIEF_LINKED);
        join(bodies.x, bodies.y);
    } else if any(takes_part) && any(bodies == vec2(NONE)) {
        atomicOr(&reliefs[min(bodies.x, bodies.y)].flags, RELIEF_LINKED | RELIEF_GROUNDED);
    }
}
