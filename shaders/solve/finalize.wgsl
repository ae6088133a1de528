// One invocation per listed body, after the substeps. Turns it. The position waits for the end of the tick.
#import common/counts
#import common/for_each
#import common/state
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
#sheet delta_rotations: DeltaRotation
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let change = delta_rotations_at(slot).change;
    if !is_awake(bodies[slot].flags) {
        // One that has just been disabled keeps its velocity, and goes nowhere.
        motions[slot].shift = vec3(0.0);
        motions[slot].turn = vec3(0.0);
    } else if any(change != vec4(0.0)) {
        bodies[slot].rotation = normalize(compose(change + IDENTITY, bodies[slot].rotation));
    }
}
