// One invocation per active pair. Walks the pair's chain of manifolds, frees those that are no longer in contact, and
// lists the others as constraints. A manifold that has no colour becomes a candidate for `color/claim`.
//
// Reads and relinks the pair and its manifolds. Writes the lists of free manifolds, constraints and candidates, and in
// `claims` how many candidates each dynamic body has and whether it may tunnel. With GROUPED it also joins the islands
// of each constraint's bodies.
#import common/counters
#import common/for_each
#import common/forest
#import color/placement
#import constraint/held_colors

#column read_write kept_pairs: Pair
#column read_write color_candidates: ColorCandidate

// A candidate's state has its random seed in the high half, which leaves the low half for its bid.
const SEED_SHIFT: u32 = 16u;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn count_candidate(body: u32) {
    if body != NONE {
        atomicAdd(&claims[body].used, ONE_CANDIDATE);
    }
}

fn list_constraint(slot: u32, flags: u32, seed: u32) {
    let bodies = dynamic_bodies(manifolds_body_a(slot), manifolds_body_b(slot), flags);
    let color = manifolds_color(slot);
    let constraint = take_place(CONSTRAINTS);
    if has(flags, MANIFOLD_MAY_TUNNEL) {
        // NONE is the largest value, so the minimum is a dynamic body.
        atomicOr(&claims[min(bodies.x, bodies.y)].votes, VOTE_MAY_TUNNEL);
    }
    if GROUPED && all(bodies != vec2(NONE)) {
        join(bodies.x, bodies.y);
    }
    if color == UNCOLORED {
        set_constraints_slot(constraint, slot);
        set_color_candidates(take_place(COLOR_CANDIDATES), ColorCandidate(bodies, constraint, seed << SEED_SHIFT));
        count_candidate(bodies.x);
        count_candidate(bodies.y);
    } else {
        place_constraint(constraint, slot, bodies, color);
    }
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
            let flags = manifolds_flags(slot);
            let next = manifolds_next(slot);
            if has(pair.link, PAIR_PARTED) || !has(flags, MANIFOLD_POINTS) {
                free_manifold(slot);
                if last_kept != NO_MANIFOLD {
                    set_manifolds_next(last_kept, next);
                }
            } else {
                seed = hash(seed);
                list_constraint(slot, flags, seed);
                first_kept = select(first_kept, slot, first_kept == NO_MANIFOLD);
                last_kept = slot;
            }
            slot = next;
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
