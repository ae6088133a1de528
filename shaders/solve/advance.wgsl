// One invocation per listed body. Adds a substep to its displacement.
#import common/counts
#import common/for_each
#import common/state
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet displacements: Displacement

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// A body that has stopped is written too, so that it is zero in both of the relay's sheets.
fn run(item: u32) {
    let slot = listed_bodies[item];
    let moves = is_awake(bodies[slot].flags);
    let shift = select(vec3(0.0), tick.substep * motions[slot].linear, moves);
    let turn = select(vec3(0.0), tick.substep * motions[slot].angular, moves);
    let before = displacements_at(slot);
    let change = normalize(compose(rotation_by(turn), before.change + IDENTITY)) - IDENTITY;
    let turns = any(turn != vec3(0.0)) && is_finite(change.xyz);
    set_displacements(slot, Displacement(before.shift + shift, before.turn + turn, select(before.change, change, turns)));
}
