// One invocation per claimant, in round `launch.index`. Takes the colour that it wished for in the round
// before if nobody else on either body did, and otherwise wishes again. The last round gives up on the rest.
//
// Wishes are only ever OR-ed into a round's word and read in later rounds, so their order decides nothing.
#import color/shelves
#import common/counters
#import common/for_each
#import common/load
#import types/body
#import types/contact
#import types/scratch

#sheet dynamics: Dynamics
var<storage, read_write> claimants: array<Claimant>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> claims: array<Claims>;
var<storage, read_write> crowded_bodies: array<u32>;
var<storage, read_write> shelf_sizes: array<atomic<u32>>;

const ALL_COLORS: u32 = (1u << COLOR_COUNT) - 1u;
// A round's word has the colours wished for in its low half, and those wished for twice in its high half.
const CONTESTED: u32 = 16u;

fn item_count() -> u32 {
    return count(CLAIMANTS);
}

// `body` is NONE for one that is not dynamic, which any number of constraints can share.
fn round_word(body: u32, round: u32) -> u32 {
    if body == NONE {
        return 0u;
    }
    return atomicLoad(&claims[body].rounds[round]);
}

fn taken_colors(body: u32, round: u32) -> u32 {
    if body == NONE {
        return 0u;
    }
    var taken = atomicLoad(&claims[body].used);
    for (var earlier = 0u; earlier < round; earlier++) {
        taken |= atomicLoad(&claims[body].rounds[earlier]);
    }
    return taken;
}

fn wish_on(body: u32, round: u32, wish: u32) {
    if body != NONE && has(atomicOr(&claims[body].rounds[round], wish), wish) {
        atomicOr(&claims[body].rounds[round], wish << CONTESTED);
    }
}

// First the lowest free colour, which packs best; or the highest against what cannot yield, so that the
// floor has the last word. In a burst those wishes collide, and later rounds pick at random.
fn choose(free: u32, round: u32, seed: u32, both_yield: bool) -> u32 {
    if free == 0u {
        return 0u;
    }
    var skipped = select(countOneBits(free) - 1u, 0u, both_yield);
    if round > 0u {
        skipped = hash(seed + round) % countOneBits(free);
    }
    var rest = free;
    for (var i = 0u; i < skipped; i++) {
        rest &= rest - 1u;
    }
    return 1u << firstTrailingBit(rest);
}

fn inverse_mass_of(body: u32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return dynamics_at(body).inverse_mass;
}

fn crowd(body: u32, load: u32) {
    if body != NONE && atomicAdd(&claims[body].load, load) == 0u {
        crowded_bodies[take_place(CROWDED_BODIES)] = body;
    }
}

fn run(item: u32) {
    let claimant = claimants[item];
    let m = manifolds[claimant.manifold];
    if m.color != UNCOLORED {
        return;
    }
    let a = select(NONE, m.body_a, has(m.flags, MANIFOLD_A_DYNAMIC));
    let b = select(NONE, m.body_b, has(m.flags, MANIFOLD_B_DYNAMIC));
    let round = launch.index;

    var color = UNCOLORED;
    if claimant.wish != 0u && !has(round_word(a, round - 1u) | round_word(b, round - 1u), claimant.wish << CONTESTED) {
        color = firstTrailingBit(claimant.wish);
    } else if round < COLOR_ROUNDS {
        let free = ALL_COLORS & ~(taken_colors(a, round) | taken_colors(b, round));
        let wish = choose(free, round, claimant.seed, a != NONE && b != NONE);
        wish_on(a, round, wish);
        wish_on(b, round, wish);
        claimants[item].wish = wish;
        return;
    } else {
        let inverse_masses = vec2(inverse_mass_of(a), inverse_mass_of(b));
        crowd(a, load_on(inverse_masses.x, inverse_masses.y));
        crowd(b, load_on(inverse_masses.y, inverse_masses.x));
    }
    manifolds[claimant.manifold].color = color;
    manifolds[claimant.manifold].rank = atomicAdd(&shelf_sizes[shelf_of(m, color)], 1u);
}
