// One invocation per claimant, in the rounds that `launch.index` names. Takes the colour that it wished for in the round
// before if nobody else on either body did, and otherwise wishes again. The last round gives up on the rest.
//
// Wishes are only ever OR-ed into a round's word and read in the next round, so their order decides nothing.
#import constraint/buckets
#import common/counters
#import common/in_turn
#import common/load
#import types/body
#import types/contact
#import types/scratch

#column read dynamics: Dynamics
#column read_write color_candidates: ColorCandidate
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>
#column read_write jacobi_bodies: u32
#buffer read_write bucket_sizes: array<atomic<u32>>

const ALL_COLORS: u32 = (1u << COLOR_COUNT) - 1u;
// A round's word has the colours wished for in its low half, and those wished for twice in its high half.
const CONTESTED: u32 = 16u;
// In place of a claimant's state.
const SETTLED: u32 = NONE;

fn item_count() -> u32 {
    return count(COLOR_CANDIDATES);
}

fn due_turns() -> u32 {
    return NONE;
}

// Every round is over all the claimants.
fn span_of(round: u32) -> vec2u {
    return vec2(0u, NONE);
}

// Three words take turns: a round reads the last, writes its own, and clears the next.
fn word_of(round: u32) -> u32 {
    return round % 3u;
}

// A body's `used`, and its word of the round before. `body` is NONE for one that is not dynamic, which any number of
// constraints can share.
fn standing_of(body: u32, round: u32) -> vec2u {
    if body == NONE {
        return vec2(0u);
    }
    return vec2(atomicLoad(&claims[body].used), atomicLoad(&claims[body].bids[word_of(round + 2u)]));
}

// A wish with no rival here may be winning in this very round, so it counts whether or not `used` has it yet.
fn taken_colors(standing: vec2u) -> u32 {
    return standing.x | (standing.y & ~(standing.y >> CONTESTED));
}

fn wish_on(body: u32, round: u32, wish: u32) {
    if body != NONE {
        atomicStore(&claims[body].bids[word_of(round + 1u)], 0u);
        if has(atomicOr(&claims[body].bids[word_of(round)], wish), wish) {
            atomicOr(&claims[body].bids[word_of(round)], wish << CONTESTED);
        }
    }
}

// The set bit of 16 that has `rank` of them below it.
fn bit_at(bits: u32, rank: u32) -> u32 {
    var place = 8u * u32(countOneBits(bits & 0xffu) <= rank);
    place += 4u * u32(countOneBits(bits & ((16u << place) - 1u)) <= rank);
    place += 2u * u32(countOneBits(bits & ((4u << place) - 1u)) <= rank);
    place += u32(countOneBits(bits & ((2u << place) - 1u)) <= rank);
    return bits & (1u << place);
}

// One of the lowest free colours, which packs best; or of the highest against what cannot yield, so that the
// floor has the last word. It is drawn from as many as there are claimants on its bodies.
fn choose(free: u32, color_candidates: u32, seed: u32, both_yield: bool) -> u32 {
    let choices = max(countOneBits(free), 1u);
    let rank = hash(seed) % clamp(color_candidates, 1u, choices);
    return bit_at(free, select(choices - 1u - rank, rank, both_yield));
}

fn inverse_mass_of(body: u32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return dynamics_at(body).inverse_mass;
}

// Gives a body a colour or, if there is none, a load.
fn burden(body: u32, won: u32, load: u32) {
    if body == NONE {
        return;
    }
    if won != 0u {
        atomicOr(&claims[body].used, won);
    } else if atomicAdd(&claims[body].load, load) == 0u {
        set_jacobi_bodies(take_place(JACOBI_BODIES), body);
    }
}

fn run(item: u32, round: u32) {
    let claimant = color_candidates_at(item);
    if claimant.state == SETTLED {
        return;
    }
    let a = claimant.bodies.x;
    let b = claimant.bodies.y;
    let seed = claimant.state & ~ALL_COLORS;
    let of_a = standing_of(a, round);
    let of_b = standing_of(b, round);
    let won = claimant.state & ALL_COLORS & ~((of_a.y | of_b.y) >> CONTESTED);
    var state = SETTLED;

    if won == 0u && round < COLOR_ROUNDS {
        let both_yield = a != NONE && b != NONE;
        let crowd = of_a.x / ONE_CANDIDATE + of_b.x / ONE_CANDIDATE - u32(both_yield);
        let wish = choose(ALL_COLORS & ~(taken_colors(of_a) | taken_colors(of_b)), crowd, seed + round, both_yield);
        wish_on(a, round, wish);
        wish_on(b, round, wish);
        state = seed | wish;
    } else {
        let inverse_masses = vec2(inverse_mass_of(a), inverse_mass_of(b));
        burden(a, won, load_on(inverse_masses.x, inverse_masses.y));
        burden(b, won, load_on(inverse_masses.y, inverse_masses.x));
        let color = min(countTrailingZeros(won), UNCOLORED);
        let rank = atomicAdd(&bucket_sizes[bucket_by(select(a, b, b != NONE), color)], 1u);
        set_manifolds_color(claimant.manifold, color);
        set_manifolds_rank(claimant.manifold, rank);
    }
    set_color_candidates_state(item, state);
}
