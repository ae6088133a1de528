// One invocation per active pair, before the solver. Pieces fit each other exactly, so one that has just been knocked
// out would jam in its hole, where a real one crumbles at the edges. For a few ticks it therefore passes through those
// of its own body's pieces that it only grazes.
//
// Reads the pair's shapes, manifold, bodies and pieces. Takes the manifold's points away, and writes the pair's slack.
#import common/counts
#import common/for_each
#import contact/placed_manifold
#import types/fracture
#import types/shape

#column read shapes: Shape
#column read pieces: Piece

// A contact is a graze if the bodies close along its normal by less than this fraction of their relative speed.
const GRAZING_SINE: f32 = 0.5;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn is_newly_freed(carrier: u32) -> bool {
    return pieces_number(carrier) != NONE && tick.number - pieces_freed_in(carrier) <= GRAZING_TICKS;
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    let slot = first_live_manifold(pair);
    if slot == NO_MANIFOLD || !has(shapes_flags(pair.a) & shapes_flags(pair.b), SHAPE_PIECE) {
        return;
    }
    let a = manifolds_body_a(slot);
    let b = manifolds_body_b(slot);
    if pieces_list(a) != pieces_list(b) || !(is_newly_freed(a) || is_newly_freed(b)) {
        return;
    }
    let velocity = motions_linear(b) - motions_linear(a);
    let closing = -dot(velocity, rotate(bodies_rotation(a), manifolds_normal(slot)));
    if length(velocity) > tick.push_speed && closing < GRAZING_SINE * length(velocity) {
        drop_manifold(slot);
        set_kept_pairs_slack(item, 0.0);
    }
}
