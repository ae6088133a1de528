// One invocation per constraint. Keeps its impulses in the manifold, for the next tick's warm start, and
// whether it is embedded.
#import constraint/buckets
#import common/counts
#import common/for_each

var<storage> constraints: array<u32>;
var<storage> bucket_starts: array<u32>;
#sheet rows: Row
var<storage> impulses: array<Impulses>;
var<storage> extras: array<Extras>;
var<storage, read_write> manifolds: array<Manifold>;

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let slot = constraints[item];
    let m = manifolds[slot];
    let place = bucket_starts[bucket_of(m, m.color)] + m.rank;
    let row = rows_at(place);
    let frame = frame_around(row.normal);
    let held = impulses[place];
    manifolds[slot].normal_impulses = held.normal;
    manifolds[slot].friction_impulse = frame * vec3(held.friction, 0.0);
    manifolds[slot].twist_impulse = held.twist;
    let flags = (m.flags & ~MANIFOLD_EMBEDDED) | select(0u, MANIFOLD_EMBEDDED, has(row.tag, ROW_EMBEDDED));
    if flags != m.flags {
        manifolds[slot].flags = flags;
    }
    if EXTRAS {
        manifolds[slot].rolling_impulse = frame * vec3(extras[place].rolling, 0.0);
    }
}
