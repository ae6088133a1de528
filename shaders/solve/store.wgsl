// One invocation per constraint. Keeps its impulses in the manifold, for the next tick's warm start, and
// whether it is embedded.
#import constraint/buckets
#import common/counts
#import common/for_each

#column read constraints: u32
#column read bucket_starts: u32
#column read rows: Row
#column read impulses: Impulses
#column read extras: Extras
#column read_write manifolds: Manifold

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let slot = constraints_at(item);
    let m = manifolds_at(slot);
    let place = bucket_starts_at(bucket_of(m, m.color)) + m.rank;
    let row = rows_at(place);
    let frame = frame_around(row.normal);
    let held = impulses_at(place);
    set_manifolds_normal_impulses(slot, held.normal);
    set_manifolds_friction_impulse(slot, frame * vec3(held.friction, 0.0));
    set_manifolds_twist_impulse(slot, held.twist);
    let flags = (m.flags & ~MANIFOLD_EMBEDDED) | select(0u, MANIFOLD_EMBEDDED, has(row.tag, ROW_EMBEDDED));
    if flags != m.flags {
        set_manifolds_flags(slot, flags);
    }
    if CONTACT_EXTRAS {
        set_manifolds_rolling_impulse(slot, frame * vec3(extras_rolling(place), 0.0));
    }
}
