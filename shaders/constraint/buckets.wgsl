// Rows are laid out by colour, and within a colour by shelves of neighbouring body slots. So a pass reads the
// bodies nearly in order, and no one counter gives out every rank.

#import common/tick
#import types/contact

fn buckets_per_color() -> u32 {
    return (tick.body_slots >> tick.bucket_bits) + 1u;
}

fn bucket_by(body: u32, color: u32) -> u32 {
    return color * buckets_per_color() + (body >> tick.bucket_bits);
}

fn bucket_of(m: Manifold, color: u32) -> u32 {
    return bucket_by(select(m.body_a, m.body_b, has(m.flags, MANIFOLD_B_DYNAMIC)), color);
}
