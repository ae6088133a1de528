// An impulse on one piece of a breakable body, from a blast or an edit. It moves the piece's carrier, and the test for
// breaking takes it as a load on that piece.
#import common/pending_pieces
#import common/state
#import constraint/pushes
#import types/body

#buffer read_write piece_loads: array<PieceLoad>
#column read dynamics: Dynamics

// The impulse acts at the piece's centre. No two invocations of a dispatch may push one piece.
fn push_piece(slot: u32, piece: Piece, carrier: Body, impulse: vec3f) {
    piece_loads[slot].push += impulse;
    mark_pending(slot, 0u);
    if is_pushable(carrier.flags) {
        let arm = rotate(carrier.rotation, piece.position) - carrier.arm;
        add_push(piece.carrier, dynamics_inverse_mass(piece.carrier), impulse, arm);
    }
}

fn twist_carrier(slot: u32, carrier: Body, angular_impulse: vec3f) {
    if is_pushable(carrier.flags) {
        add_push_and_moment(slot, vec3(0.0), angular_impulse * dynamics_inverse_mass(slot));
    }
}
