// Fills in a constraint once its colour is known.
#import constraint/buckets

#column read_write constraints: Constraint
#buffer read_write bucket_sizes: array<BucketSize>

fn place_constraint(constraint: u32, manifold: u32, bodies: vec2u, color: u32) {
    // If there are groups, the constraint may belong to one, and `layout/place` gives it its bucket.
    if GROUPED {
        set_constraints_slot(constraint, manifold);
        return;
    }
    let bucket = loose_bucket(bodies, color);
    set_constraints(constraint, Constraint(manifold, bucket, atomicAdd(&bucket_sizes[bucket].contacts, 1u), NONE));
}
