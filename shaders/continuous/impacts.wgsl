// One invocation per pair, in a tick with fast impacts. Calls the kernel's `visit` for each of its manifolds.
#import common/counts
#import common/for_counted
#import types/contact
#import types/scratch

#column read kept_pairs: Pair
#column read_write manifolds: Manifold
// Times of first impact are inverted, so that zero means never and the greatest is the first.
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
        let m = manifolds_at(slot);
        visit(kept_pairs_at(item), slot, m);
        slot = m.next;
        if slot == NO_MANIFOLD {
            break;
        }
    }
}
