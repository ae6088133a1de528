// One invocation per blow, once the bonds have been cut. A fragment works out how much of its blows to give back from
// how the other bodies will respond, and cannot know that of one which is breaking too. So if a hard blow has broken
// both of its bodies, their loose fragments take nothing from this tick's contacts, and meet afresh in the next.
//
// Reads the blow and its carriers' verdicts. Writes those verdicts.
#import common/for_counted
#import fracture/samples
#import fracture/verdict

// A blow is hard if it would give a piece of either body this many times the speed of the fastest push-out.
const HARD_BLOW: f32 = 3.0;

fn mass_of_a_piece(test: u32) -> f32 {
    return piece_mass(breakable_at(stress_tests_list(test)), 0u);
}

fn run(item: u32) {
    let blow = blows_at(item);
    if any(blow.tests == vec2(NONE)) || !has(verdict_of(blow.bodies.x) & verdict_of(blow.bodies.y), VERDICT_CUT) {
        return;
    }
    let mass = min(mass_of_a_piece(blow.tests.x), mass_of_a_piece(blow.tests.y));
    if length(blow.impulse) > HARD_BLOW * tick.push_speed * mass {
        add_verdict(blow.bodies.x, VERDICT_TANGLED);
        add_verdict(blow.bodies.y, VERDICT_TANGLED);
    }
}
