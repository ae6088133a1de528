// One invocation per pair. Frees the manifold of a pair that has parted, and lists any other as a
// constraint: in its colour if it has one, and as a claimant if not.
#import common/counters
#import common/for_each
#import types/contact
#import types/scratch

var<storage, read_write> kept_pairs: array<Pair>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> free_manifolds: array<u32>;
var<storage, read_write> constraints: array<u32>;
var<storage, read_write> claims: array<Claims>;
var<storage, read_write> claimants: array<Claimant>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    let pair = kept_pairs[item];
    let slot = manifold_of(pair.link);
    if has(pair.link, PAIR_PARTED) {
        kept_pairs[item].link = (pair.link | NO_MANIFOLD) & ~PAIR_PARTED;
        if slot != NO_MANIFOLD {
            free_manifolds[take_place(FREE_MANIFOLDS)] = slot;
        }
        return;
    }
    if slot == NO_MANIFOLD {
        return;
    }

    constraints[take_place(CONSTRAINTS)] = slot;
    let m = manifolds[slot];
    if m.color == UNCOLORED {
        claimants[take_place(CLAIMANTS)] = Claimant(slot, hash(hash(hash(tick.number) + pair.a) + pair.b), 0u);
        return;
    }
    manifolds[slot].rank = take_place(COLOR_SIZES + m.color);
    if has(m.flags, MANIFOLD_A_DYNAMIC) {
        atomicOr(&claims[m.body_a].used, 1u << m.color);
    }
    if has(m.flags, MANIFOLD_B_DYNAMIC) {
        atomicOr(&claims[m.body_b].used, 1u << m.color);
    }
}
