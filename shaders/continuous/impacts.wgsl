// The shared part of the two kernels that order a fast body's impacts, `continuous/earliest` and `continuous/cull`.
// They run only if `HAS_FAST_IMPACTS` is set, which the narrow phase does for a speculative impact or a landing near an
// edge, and `control/begin` for every tick of a batch. An invocation takes one pair, and for each of its manifolds
// calls the kernel's
//
//     fn visit(pair: Pair, slot: u32, manifold: Manifold)
//
// A time of first impact in `claims` is the bits of a float, inverted. So zero means never, and an atomic maximum picks
// the earliest.
#import common/counts
#import common/for_counted
#import types/contact
#import types/scratch

#column read kept_pairs: Pair
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    let link = kept_pairs_link(item);
    var slot = manifold_of(link);
    if has(link, PAIR_PARTED) || slot == NO_MANIFOLD {
        return;
    }
    loop {
        let manifold = manifolds_at(slot);
        visit(kept_pairs_at(item), slot, manifold);
        slot = manifold.next;
        if slot == NO_MANIFOLD {
            break;
        }
    }
}
