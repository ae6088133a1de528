// One invocation per listed body, before the solver. Keeps the pose that frames blend from.

#import common/counts
#import common/for_each
#import types/body
#import types/drawing

var<storage> listed_bodies: array<u32>;
var<storage> bodies: array<Body>;
#sheet previous_poses: Trail

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let body = bodies[slot];
    set_previous_poses(slot, Trail(body.cell, tick.serial + 1u, body.offset, body.rotation));
}
