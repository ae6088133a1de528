// Finds the bodies that are in contact, for a batch's observations. One invocation is a manifold slot: if the manifold
// has a normal impulse, it marks both bodies in `pressed`.

#import common/for_each
#import exchange/pressed
#import types/contact

#column read manifolds: Manifold

fn item_count() -> u32 {
    return count(MANIFOLD_SLOTS);
}

fn run(slot: u32) {
    let m = manifolds_at(slot);
    if has(m.flags, MANIFOLD_POINTS) && sum4(m.normal_impulses) > 0.0 {
        atomicStore(&pressed[m.body_a], observation_number());
        atomicStore(&pressed[m.body_b], observation_number());
    }
}
