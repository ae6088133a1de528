// Where a manifold's row lies among the solver's rows.
//
// Rows are laid out by colour, and within a colour by bucket. A bucket holds the rows whose dynamic body is in one run
// of neighbouring slots. A pass therefore reads the bodies nearly in order, and no single atomic counter has to give
// out every place. A row's index is the start of its bucket plus the manifold's `rank` within the bucket.
#import common/tick
#import types/contact

fn buckets_per_color() -> u32 {
    return (tick.body_slots >> tick.bucket_bits) + 1u;
}

fn bucket_of_body(body: u32, color: u32) -> u32 {
    return color * buckets_per_color() + (body >> tick.bucket_bits);
}

// A manifold is filed under body b if that body is dynamic, and otherwise under body a.
fn bucket_of(manifold: Manifold, color: u32) -> u32 {
    return bucket_of_body(select(manifold.body_a, manifold.body_b, has(manifold.flags, MANIFOLD_B_DYNAMIC)), color);
}
