// One invocation per active joint, before the solver. A joint on a whole holds on to the piece at its anchor. If that
// piece has come away, the joint yields. Otherwise the piece is marked, so that a break leaves it with the whole.
//
// Reads the joint, its anchors, its bodies and their pieces. Writes the joint's flags and the pieces' marks.
#import common/counts
#import common/for_each
#import fracture/verdict
#import geometry/fracture
#import types/joint

#column read listed_joints: u32
#column read joints: Joint
#column read anchors: Anchor
#column read_write joint_states: JointState
#column read bodies: Body
#column read pieces: Piece

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    let slot = listed_joints_at(item);
    if (joint_states_flags(slot) & (JOINT_IN_USE | JOINT_BROKEN)) != JOINT_IN_USE {
        return;
    }
    let joint = joints_at(slot);
    for (var side = 0u; side < 2u; side++) {
        let body = select(joint.body_a, joint.body_b, side == 1u);
        if joint.kind != JOINT_GEAR && body != NONE && has(bodies_flags(body), BODY_WHOLE) {
            let breakable = breakable_at(pieces_list(body));
            let piece = slot_of_piece(breakable, piece_at_point(breakable, anchors_at(2u * slot + side).point));
            if pieces_carrier(piece) == body && !has(bodies_flags(piece), BODY_DEAD) {
                atomicStore(&piece_loads[piece].joined_in, tick_stamp());
            } else {
                set_joint_states_flags(slot, joint_states_flags(slot) | JOINT_YIELDED);
            }
        }
    }
}
