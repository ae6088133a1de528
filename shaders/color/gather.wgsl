// One invocation per pair. Frees the manifolds that it has parted with, and lists any other as a
// constraint: in its colour if it has one, and as a claimant if not.
#import constraint/buckets
#import common/counters
#import common/for_each
#import types/contact
#import types/scratch

#column read_write kept_pairs: Pair
#column read_write manifolds: Manifold
#column read_write free_manifolds: u32
#column read_write constraints: u32
#buffer read_write claims: array<Claims>
#column read_write color_candidates: ColorCandidate
#buffer read_write bucket_sizes: array<atomic<u32>>

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn mark(body: u32, color: u32) {
    if body != NONE && color == UNCOLORED {
        atomicAdd(&claims[body].used, ONE_CANDIDATE);
    } else if body != NONE {
        atomicOr(&claims[body].used, 1u << color);
    }
}

fn list(slot: u32, m: Manifold, seed: u32) {
    let dynamic = select(vec2(NONE), vec2(m.body_a, m.body_b), vec2(has(m.flags, MANIFOLD_A_DYNAMIC), has(m.flags, MANIFOLD_B_DYNAMIC)));
    set_constraints(take_place(CONSTRAINTS), slot);
    if has(m.flags, MANIFOLD_MAY_TUNNEL) {
        atomicOr(&claims[min(dynamic.x, dynamic.y)].votes, VOTE_MAY_TUNNEL);
    }
    if m.color == UNCOLORED {
        set_color_candidates(take_place(COLOR_CANDIDATES), ColorCandidate(dynamic, slot, seed << 16u));
    } else {
        set_manifolds_rank(slot, atomicAdd(&bucket_sizes[bucket_of(m, m.color)], 1u));
    }
    mark(dynamic.x, m.color);
    mark(dynamic.y, m.color);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    var slot = manifold_of(pair.link);
    var first = NO_MANIFOLD;
    var last = NO_MANIFOLD;
    var seed = hash(hash(tick.number) + pair.a / tick.worlds) + pair.b / tick.worlds;
    if slot != NO_MANIFOLD {
        loop {
            let m = manifolds_at(slot);
            if has(pair.link, PAIR_PARTED) || !has(m.flags, MANIFOLD_POINTS) {
                set_free_manifolds(take_place(FREE_MANIFOLDS), slot);
                set_manifolds_flags(slot, 0u);
                if last != NO_MANIFOLD {
                    set_manifolds_next(last, m.next);
                }
            } else {
                seed = hash(seed);
                list(slot, m, seed);
                first = select(first, slot, first == NO_MANIFOLD);
                last = slot;
            }
            slot = m.next;
            if slot == NO_MANIFOLD {
                break;
            }
        }
    }
    let link = (pair.link & ~(NO_MANIFOLD | PAIR_PARTED)) | first;
    if link != pair.link {
        set_kept_pairs_link(item, link);
    }
}
