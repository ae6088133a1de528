// Saves the state that a reset of a batch's world goes back to. One invocation is a slot number, both of a body and of
// a joint. It reads the body, its motion and the joint's coordinate, and writes their starts.

#import common/counts
#import common/for_each
#import types/batch
#import types/body
#import types/joint

var<storage, read_write> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet starts: Start
var<storage, read_write> joint_states: array<JointState>;

fn item_count() -> u32 {
    return max(tick.body_slots, tick.joint_slots);
}

fn run(slot: u32) {
    if slot < tick.joint_slots {
        joint_states[slot].start = joint_states[slot].coordinates.x;
    }
    if slot < tick.body_slots && has(bodies[slot].flags, BODY_EXISTS) {
        let body = bodies[slot];
        set_starts(slot, Start(body.cell, body.offset, body.rotation, motions[slot].linear, motions[slot].angular));
        bodies[slot].flags = body.flags | BODY_HAS_START;
    }
}
