// Saves the state that a reset of a batch's world goes back to. One invocation is a slot number, both of a body and of
// a joint. It reads the body, its motion and the joint's coordinate, and writes their starts.

#import common/counts
#import common/for_each
#import types/batch
#import types/body
#import types/joint

#column read_write bodies: Body
#column read motions: Motion
#column write starts: Start
#column read joints: Joint
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return max(tick.body_slots, tick.joint_slots);
}

fn run(slot: u32) {
    if slot < tick.joint_slots {
        // Any of a general joint's angles may be the one that counts whole turns, and the other two are then zero.
        let coordinates = joint_states_coordinates(slot);
        let is_general = joints_at(slot).kind == JOINT_GENERAL;
        set_joint_states_start(slot, select(coordinates.x, dot(coordinates, vec3(1.0)), is_general));
    }
    if slot < tick.body_slots && has(bodies_flags(slot), BODY_EXISTS) {
        let body = bodies_at(slot);
        set_starts(slot, Start(body.cell, body.offset, body.rotation, motions_linear(slot), motions_angular(slot)));
        set_bodies_flags(slot, body.flags | BODY_HAS_START);
    }
}
