// What the kernels with an invocation per pair share: access to what the solver did with a manifold in this tick. They
// run after the solver and before the bodies move.
#import constraint/buckets
#import common/counters
#import common/for_each
#import constraint/contact
#import types/body
#import types/contact
#import types/gameplay

#column read_write kept_pairs: Pair
#column read manifolds: Manifold
#column read bucket_starts: BucketStart
#column read rows: ContactRow
#column read impulses: Impulses

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// Returns where the solver keeps a manifold's row and impulses.
fn row_index(manifold: Manifold) -> u32 {
    return bucket_starts_row(bucket_of(manifold, manifold.color)) + manifold.rank;
}

// Returns the shapes of the manifold's bodies a and b, which may be in the other order than the pair's.
fn shapes_of(pair: Pair, manifold: Manifold) -> vec2u {
    return select(vec2(pair.a, pair.b), vec2(pair.b, pair.a), has(manifold.flags, MANIFOLD_FLIPPED));
}

// Returns a contact with only its geometry filled in, which is all that `normal_velocities` reads.
fn contact_geometry(row: ContactRow) -> Contact {
    var contact: Contact;
    contact.a.arm = row.arm_a;
    contact.b.arm = row.arm_b;
    contact.frame = frame_around(row.normal);
    contact.us = row.us;
    contact.vs = row.vs;
    return contact;
}
