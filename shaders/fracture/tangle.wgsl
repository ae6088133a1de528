// One invocation per blow, once the groups are known: see `fracture/relief`. A fragment works out how much of its blows
// to give back from how the other bodies will respond, and cannot know that of one which is breaking too. So if hard
// blows pass between two bodies that both come apart, directly or through a group, their loose fragments take nothing
// from this tick's contacts, and meet afresh in the next.
//
// Reads the blow, its bodies and their verdicts. Writes those verdicts, and the group's last breaking body.
#import common/for_counted
#import fracture/relief
#import fracture/samples

#column read bodies: Body

// A blow is hard if it would give a piece more than the speed of the fastest push-out.
fn is_hard(blow: Blow, side: u32) -> bool {
    let mass = piece_mass(breakable_at(stress_tests_list(blow.tests[side])), 0u);
    return length(blow.impulse) > tick.push_speed * mass;
}

// Returns another body that is coming apart and that a blow on `carrier` has reached through `struck`, or NONE. In any
// order of the blows, each of two or more such bodies comes just before or just after another.
fn other_breaking_body(carrier: u32, struck: u32) -> u32 {
    if has(verdict_of(struck), VERDICT_DIVIDED) {
        return struck;
    }
    // A body that has dealt two blows alone has passed nothing on, but a piece between two bodies has.
    if !is_relieved(struck, bodies_flags(struck)) || !(is_linked(struck) || has(bodies_flags(struck), BODY_PIECE)) {
        return NONE;
    }
    let last = atomicExchange(&reliefs[root_of(struck)].last_breaking, carrier);
    return select(last, NONE, last == carrier);
}

fn run(item: u32) {
    let blow = blows_at(item);
    for (var side = 0u; side < 2u; side++) {
        let carrier = blow.bodies[side];
        if has(verdict_of(carrier), VERDICT_DIVIDED) && is_hard(blow, side) {
            let other = other_breaking_body(carrier, blow.bodies[1u - side]);
            if other != NONE {
                add_verdict(carrier, VERDICT_TANGLED);
                add_verdict(other, VERDICT_TANGLED);
            }
        }
    }
}
