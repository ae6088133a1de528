// Saves the poses that frames interpolate from, before the solver moves the bodies. One invocation is a body of the
// active list: it reads the body and writes its previous pose.

#import common/counts
#import common/for_each
#import types/body
#import types/drawing

#column read listed_bodies: u32
#column read bodies: Body
#column write previous_poses: PreviousPose

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    set_previous_poses(slot, PreviousPose(body.cell, tick.serial + 1u, body.offset, body.rotation));
}
