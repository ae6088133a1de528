// One invocation per manifold that was solved, after the last substep. Keeps the results for the next tick's warm
// start.
//
// Reads the manifold, and its row, impulses and extras. Writes the manifold's impulses, in world axes, and whether it
// is embedded, which `solve/overlap` explains.
#import common/counts
#import common/for_each
#import constraint/buckets

#column read constraints: u32
#column read bucket_starts: BucketStart
#column read rows: ContactRow
#column read impulses: Impulses
#column read extras: ContactExtras
#column read_write manifolds: Manifold

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let slot = constraints_at(item);
    let manifold = manifolds_at(slot);
    let index = bucket_starts_row(bucket_of(manifold, manifold.color)) + manifold.rank;
    let row = rows_at(index);
    let frame = frame_around(row.normal);
    let accumulated = impulses_at(index);
    set_manifolds_normal_impulses(slot, accumulated.normal);
    set_manifolds_friction_impulse(slot, frame * vec3(accumulated.friction, 0.0));
    set_manifolds_twist_impulse(slot, accumulated.twist);
    let flags = (manifold.flags & ~MANIFOLD_EMBEDDED) | select(0u, MANIFOLD_EMBEDDED, has(row.tag, ROW_EMBEDDED));
    if flags != manifold.flags {
        set_manifolds_flags(slot, flags);
    }
    if CONTACT_EXTRAS {
        set_manifolds_rolling_impulse(slot, frame * vec3(extras_rolling(index), 0.0));
    }
}
