// One invocation per manifold slot. Marks its bodies if it bears a load.

#import common/for_each
#import exchange/pressed
#import types/contact

var<storage> manifolds: array<Manifold>;

fn item_count() -> u32 {
    return count(MANIFOLD_SLOTS);
}

fn run(slot: u32) {
    let m = manifolds[slot];
    if has(m.flags, MANIFOLD_POINTS) && sum4(m.normal_impulses) > 0.0 {
        atomicStore(&pressed[m.body_a], this_look());
        atomicStore(&pressed[m.body_b], this_look());
    }
}
