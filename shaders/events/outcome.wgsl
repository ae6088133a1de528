// What the kernels with an invocation per pair share: access to what the solver did with a manifold in this tick. They
// run after the solver and before the bodies move.
#import common/counters
#import common/for_each
#import constraint/impact
#import types/body
#import types/gameplay

#column read_write kept_pairs: Pair
#column read manifolds: Manifold
#column read rows: PackedRow
#column read impulses: Impulses

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// Returns the shapes of the manifold's bodies a and b, which may be in the other order than the pair's.
fn shapes_of(pair: Pair, flags: u32) -> vec2u {
    return select(vec2(pair.a, pair.b), vec2(pair.b, pair.a), has(flags, MANIFOLD_FLIPPED));
}
