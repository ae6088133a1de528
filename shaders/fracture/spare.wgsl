// One invocation per blow, if anything breaks. A blow between two breakable bodies is as large as it would be between
// unbreakable ones, and may seem too much for both. If one is much the weaker, it gives way before the blow has grown
// that far, so the other is spared in this tick.
//
// Reads the blow and its carriers' stresses. Writes a verdict.
#import common/for_counted
#import fracture/samples
#import fracture/verdict

// A body is much the weaker if its stress is this many times the other's.
const MUCH_WEAKER: f32 = 2.0;
// The blow has to be at least this fraction of the largest on the body that it spares.
const MAIN_BLOW: f32 = 0.25;

fn run(item: u32) {
    let blow = blows_at(item);
    if any(blow.tests == vec2(NONE)) {
        return;
    }
    for (var side = 0u; side < 2u; side++) {
        let own = piece_loads[blow.bodies[side]].stress;
        let other = piece_loads[blow.bodies[1u - side]].stress;
        let is_main = length(blow.impulse) > MAIN_BLOW * stress_tests_largest(blow.tests[side]);
        if own > 1.0 && other > MUCH_WEAKER * own && is_main {
            add_verdict(blow.bodies[side], VERDICT_SPARED);
        }
    }
}
