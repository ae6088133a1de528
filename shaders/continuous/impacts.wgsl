// One invocation per pair, in a tick with fast impacts. Calls the kernel's `visit` for each of its manifolds.
#import common/counts
#import common/for_counted
#import types/contact
#import types/scratch

var<storage> kept_pairs: array<Pair>;
var<storage, read_write> manifolds: array<Manifold>;
// Times of first impact are inverted, so that zero means never and the greatest is the first.
var<storage, read_write> claims: array<Claims>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    let link = kept_pairs[item].link;
    var slot = manifold_of(link);
    if has(link, PAIR_PARTED) || slot == NO_MANIFOLD {
        return;
    }
    loop {
        let m = manifolds[slot];
        visit(kept_pairs[item], slot, m);
        slot = m.next;
        if slot == NO_MANIFOLD {
            break;
        }
    }
}
