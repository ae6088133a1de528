// Finds the bodies that are in contact, for a batch's observations. One invocation is a manifold slot: it reads the
// manifold, and if that has a normal impulse, writes the observation's number to `pressed` for both bodies.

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
