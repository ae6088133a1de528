// One invocation per row. Keeps its impulses in the manifold, for the next tick's warm start.
#import common/counts
#import common/for_each
#import types/contact

#sheet rows: Row
#sheet impulses: Impulses
var<storage> extras: array<Extras>;
var<storage, read_write> manifolds: array<Manifold>;

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let slot = rows_at(item).manifold;
    let frame = frame_around(rows_at(item).normal);
    let held = impulses_at(item);
    manifolds[slot].normal_impulses = held.normal;
    manifolds[slot].friction_impulse = frame * vec3(held.friction, 0.0);
    manifolds[slot].twist_impulse = held.twist;
    if EXTRAS {
        manifolds[slot].rolling_impulse = frame * vec3(extras[item].rolling, 0.0);
    }
}
