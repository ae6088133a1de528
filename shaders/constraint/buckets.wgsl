// Where a constraint's row lies among the solver's rows.
//
// Rows are laid out by bucket, and a row's index is the start of its bucket plus its `rank` within the bucket. A group
// has a bucket for each colour. The *loose* rows, which belong to no group, are laid out by colour, and there a bucket
// holds the rows whose dynamic body is in one run of neighbouring slots. A pass therefore reads the bodies nearly in
// order, and no single atomic counter has to give out every place.
#import common/tick
#import types/contact
#import types/layout

fn buckets_per_color() -> u32 {
    return (tick.body_slots >> tick.bucket_bits) + 1u;
}

// The bucket of a loose row. It goes by body b if that is dynamic, and otherwise by body a.
fn loose_bucket(dynamic_slots: vec2u, color: u32) -> u32 {
    let body = select(dynamic_slots.x, dynamic_slots.y, dynamic_slots.y != NONE);
    return color * buckets_per_color() + (body >> tick.bucket_bits);
}

fn group_bucket(group: u32, color: u32) -> u32 {
    return COLORS_WITH_JACOBI * (buckets_per_color() + group) + color;
}

// The Jacobi set takes its turn first, and its sums are merged in the next. The colours follow, so that the more exact
// method has the last word.
fn turn_of_color(color: u32) -> u32 {
    return select(FIRST_COLOR_TURN + color, JACOBI_TURN, color == UNCOLORED);
}

// The turn of the merge has no colour, and counts as the Jacobi set's.
fn color_of_turn(turn: u32) -> u32 {
    return select(turn - FIRST_COLOR_TURN, UNCOLORED, turn < FIRST_COLOR_TURN);
}

// The two halves of `Constraint::places`, for bodies a and b.
fn unpacked_places(places: u32) -> vec2u {
    return vec2(places & 0xffffu, places >> 16u);
}

fn packed_places(places: vec2u) -> u32 {
    return places.x | (places.y << 16u);
}
