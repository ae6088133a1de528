// One invocation per manifold that was solved, if anything breaks. Joins its bodies' groups if a blow has passed
// through one of them: see `fracture/relief`.
//
// Reads the manifold, its impulses and its bodies' velocities. Writes the forest and the bodies' reliefs.
#import common/counts
#import common/for_counted
#import fracture/relief
#import types/contact
#import types/layout

#column read constraints: Constraint
#column read manifolds: Manifold
#column read impulses: Impulses
#column read bodies: Body
#column read motions: Motion
#column read start_states: StartState

fn item_count() -> u32 {
    return count(ALL_RELIEVED_CONTACTS);
}

// A body has passed an impulse on if that would have changed its velocity by more than it did. The speed of the
// fastest push-out is allowed on top, so that the weight of a pile does not count.
fn has_passed_on(body: u32, impulse: f32) -> bool {
    let start = start_states_at(body);
    return impulse * start.inertia.inverse_mass > distance(start.linear, motions_linear(body)) + tick.push_speed;
}

fn run(item: u32) {
    let slot = constraints_slot(item);
    let a = manifolds_body_a(slot);
    let b = manifolds_body_b(slot);
    let impulse = impulses_total(manifolds_row(slot));
    let is_breaking = has(verdict_of(a) | verdict_of(b), VERDICT_DIVIDED);
    if !is_breaking && (has_passed_on(a, impulse) || has_passed_on(b, impulse)) {
        link_bodies(dynamic_bodies(a, b, manifolds_flags(slot)), vec2(bodies_flags(a), bodies_flags(b)));
    } else if is_breaking {
        let other = select(a, b, has(verdict_of(a), VERDICT_DIVIDED));
        if is_relieved(other, bodies_flags(other)) && has_passed_on(other, impulse) {
            atomicOr(&reliefs[other].flags, RELIEF_LINKED);
        }
    }
}
