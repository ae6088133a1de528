// What the solver did with a pair's manifold in this tick. These kernels run before the bodies move.
#import constraint/buckets
#import common/counters
#import common/for_each
#import constraint/contact
#import types/body
#import types/contact
#import types/gameplay

#column read_write kept_pairs: Pair
#column read manifolds: Manifold
#column read bucket_starts: u32
#column read rows: Row
#column read impulses: Impulses

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn row_index(m: Manifold) -> u32 {
    return bucket_starts_at(bucket_of(m, m.color)) + m.rank;
}

// The shapes of the manifold's bodies a and b.
fn shapes_of(pair: Pair, m: Manifold) -> vec2u {
    return select(vec2(pair.a, pair.b), vec2(pair.b, pair.a), has(m.flags, MANIFOLD_FLIPPED));
}

// Enough of a contact to measure its points with.
fn patch_of(row: Row) -> Contact {
    var c: Contact;
    c.a.arm = row.arm_a;
    c.b.arm = row.arm_b;
    c.frame = frame_around(row.normal);
    c.us = row.us;
    c.vs = row.vs;
    return c;
}
