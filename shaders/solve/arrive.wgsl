// One invocation per listed body, after the substeps. Turns it. The position waits for the end of the tick.
#import common/counts
#import common/for_each
#import common/math
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
#sheet integrations: Integration
#sheet displacements: Displacement
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let moved = displacements_at(slot);
    motions[slot].shift = moved.shift;
    motions[slot].turn = moved.turn;
    if any(moved.change != vec4(0.0)) {
        bodies[slot].rotation = normalize(compose(moved.change + IDENTITY, integrations_at(slot).start_rotation));
    }
}
