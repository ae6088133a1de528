// One invocation per constraint. Keeps its impulses in the manifold, for the next tick's warm start.
#import color/shelves
#import common/counts
#import common/for_each

var<storage> constraints: array<u32>;
var<storage> shelf_starts: array<u32>;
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
    let place = shelf_starts[shelf_of(m, m.color)] + m.rank;
    let frame = frame_around(rows_at(place).normal);
    let held = impulses[place];
    manifolds[slot].normal_impulses = held.normal;
    manifolds[slot].friction_impulse = frame * vec3(held.friction, 0.0);
    manifolds[slot].twist_impulse = held.twist;
    if EXTRAS {
        manifolds[slot].rolling_impulse = frame * vec3(extras[place].rolling, 0.0);
    }
}
