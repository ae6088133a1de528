// One invocation per contact constraint. Joins the islands of its bodies if both are dynamic, and forbids sleep if a
// kinematic body or a conveyor drives the contact.
//
// Reads the manifold. Writes the union-find forest, and the votes of a driven body.
#import common/counts
#import common/for_each
#import common/forest
#import types/contact
#import types/layout

#column read constraints: Constraint
#column read manifolds: Manifold

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let slot = constraints_slot(item);
    let flags = manifolds_flags(slot);
    let bodies = dynamic_bodies(manifolds_body_a(slot), manifolds_body_b(slot), flags);
    // A tick that lays its constraints out in groups has joined them already.
    if tick.has_groups == 0u && all(bodies != vec2(NONE)) {
        join(bodies.x, bodies.y);
    }
    if has(flags, MANIFOLD_DRIVEN) {
        atomicOr(&claims[min(bodies.x, bodies.y)].votes, VOTE_NEVER);
    }
}
