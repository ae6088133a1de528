// One invocation per active pair. Walks the pair's chain of manifolds, frees those that are no longer in contact, and
// lists the others as constraints. A manifold that has a colour takes a place in its bucket (see `constraint/buckets`).
// One that has none becomes a candidate for `color/claim`.
//
// Reads and relinks the pair and its manifolds. Writes the lists of free manifolds, constraints and candidates, the
// sizes of the buckets, and in `claims` each dynamic body's used colours and whether it may tunnel.
#import common/counters
#import common/for_each
#import constraint/buckets
#import types/contact
#import types/scratch

#column read_write kept_pairs: Pair
#column read_write manifolds: Manifold
#column read_write free_manifolds: u32
#column read_write constraints: u32
#buffer read_write claims: array<Claims>
#column read_write color_candidates: ColorCandidate
#buffer read_write bucket_sizes: array<atomic<u32>>

// A candidate's state has its random seed in the high half, which leaves the low half for its bid.
const SEED_SHIFT: u32 = 16u;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// Marks a colour as used on a dynamic body, or counts one more candidate on it.
fn note_color(body: u32, color: u32) {
    if body != NONE && color == UNCOLORED {
        atomicAdd(&claims[body].used, ONE_CANDIDATE);
    } else if body != NONE {
        atomicOr(&claims[body].used, 1u << color);
    }
}

fn list_constraint(slot: u32, manifold: Manifold, seed: u32) {
    let is_dynamic = vec2(has(manifold.flags, MANIFOLD_A_DYNAMIC), has(manifold.flags, MANIFOLD_B_DYNAMIC));
    let dynamic_bodies = select(vec2(NONE), vec2(manifold.body_a, manifold.body_b), is_dynamic);
    set_constraints(take_place(CONSTRAINTS), slot);
    if has(manifold.flags, MANIFOLD_MAY_TUNNEL) {
        // NONE is the largest value, so the minimum is a dynamic body.
        atomicOr(&claims[min(dynamic_bodies.x, dynamic_bodies.y)].votes, VOTE_MAY_TUNNEL);
    }
    if manifold.color == UNCOLORED {
        set_color_candidates(take_place(COLOR_CANDIDATES), ColorCandidate(dynamic_bodies, slot, seed << SEED_SHIFT));
    } else {
        set_manifolds_rank(slot, atomicAdd(&bucket_sizes[bucket_of(manifold, manifold.color)], 1u));
    }
    note_color(dynamic_bodies.x, manifold.color);
    note_color(dynamic_bodies.y, manifold.color);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    var slot = manifold_of(pair.link);
    var first_kept = NO_MANIFOLD;
    var last_kept = NO_MANIFOLD;
    // The seed depends on the shapes' places within their own world, so every world of a batch is coloured alike.
    var seed = hash(hash(tick.number) + pair.a / tick.worlds) + pair.b / tick.worlds;
    if slot != NO_MANIFOLD {
        loop {
            let manifold = manifolds_at(slot);
            if has(pair.link, PAIR_PARTED) || !has(manifold.flags, MANIFOLD_POINTS) {
                set_free_manifolds(take_place(FREE_MANIFOLDS), slot);
                set_manifolds_flags(slot, 0u);
                if last_kept != NO_MANIFOLD {
                    set_manifolds_next(last_kept, manifold.next);
                }
            } else {
                seed = hash(seed);
                list_constraint(slot, manifold, seed);
                first_kept = select(first_kept, slot, first_kept == NO_MANIFOLD);
                last_kept = slot;
            }
            slot = manifold.next;
            if slot == NO_MANIFOLD {
                break;
            }
        }
    }
    let link = (pair.link & ~(NO_MANIFOLD | PAIR_PARTED)) | first_kept;
    if link != pair.link {
        set_kept_pairs_link(item, link);
    }
}
