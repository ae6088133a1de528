// One invocation per colouring candidate, in each of the rounds that `launch.index` names. A candidate is a manifold
// that has no colour yet.
//
// In each round a candidate bids for one free colour on both of its dynamic bodies. In the next round it wins that
// colour if no other candidate on either body made the same bid, and otherwise it bids again. After the last round the
// rest go to the Jacobi set. Bids are only ever OR-ed into a round's word and read in the next round, so their order
// decides nothing.
//
// Reads and writes the candidate, and the bids and used colours of its bodies. Once the candidate is settled, writes
// its manifold's colour, and its constraint. For the Jacobi set it also reads the bodies' masses, adds to their loads
// (see `common/load`), and lists them in `jacobi_bodies`.
#import common/counters
#import common/in_turn
#import common/load
#import color/placement
#import types/body
#import types/contact
#import types/scratch

#column read dynamics: Dynamics
#column read_write color_candidates: ColorCandidate
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>
#column read_write jacobi_bodies: u32

// A word of bids has the colours that were bid for in its low half, and those that were bid for more than once in its
// high half.
const CONTESTED_SHIFT: u32 = 16u;
// This replaces the state of a candidate that has won a colour or has given up.
const SETTLED: u32 = NONE;

// What a candidate needs to know about one of its bodies.
struct BodyColors {
    // The colours in use, and over those the number of the body's candidates, in units of ONE_CANDIDATE.
    used: u32,
    // The bids of the round before.
    last_bids: u32,
}

fn item_count() -> u32 {
    return count(COLOR_CANDIDATES);
}

// NONE has every bit set, so every round is due.
fn due_turns() -> u32 {
    return NONE;
}

// Every round covers all the candidates.
fn span_of(round: u32) -> vec2u {
    return vec2(0u, NONE);
}

// A body's three words of bids are used in rotation. A round reads the word of the round before, writes its own, and
// clears the word of the round after.
fn bid_word(round: u32) -> u32 {
    return round % 3u;
}

// `body` is NONE for a body that is not dynamic, which any number of constraints of one colour can share.
fn colors_of(body: u32, round: u32) -> BodyColors {
    if body == NONE {
        return BodyColors();
    }
    let last_word = bid_word(round + 2u);
    return BodyColors(atomicLoad(&claims[body].used), atomicLoad(&claims[body].bids[last_word]));
}

// An uncontested bid may be winning in this very round, so its colour counts as taken whether or not `used` has it yet.
fn taken_colors(colors: BodyColors) -> u32 {
    return colors.used | (colors.last_bids & ~(colors.last_bids >> CONTESTED_SHIFT));
}

fn place_bid(body: u32, round: u32, bid: u32) {
    if body != NONE {
        atomicStore(&claims[body].bids[bid_word(round + 1u)], 0u);
        let earlier_bids = atomicOr(&claims[body].bids[bid_word(round)], bid);
        if has(earlier_bids, bid) {
            atomicOr(&claims[body].bids[bid_word(round)], bid << CONTESTED_SHIFT);
        }
    }
}

// Finds, by a binary search of the low 16 bits, the set bit that has `n` set bits below it. Returns that bit alone.
fn nth_set_bit(bits: u32, n: u32) -> u32 {
    var position = 8u * u32(countOneBits(bits & 0xffu) <= n);
    position += 4u * u32(countOneBits(bits & ((16u << position) - 1u)) <= n);
    position += 2u * u32(countOneBits(bits & ((4u << position) - 1u)) <= n);
    position += u32(countOneBits(bits & ((2u << position) - 1u)) <= n);
    return bits & (1u << position);
}

// A contact that is one of n candidates on its bodies picks at random among the n lowest free colours, since low
// colours pack best. A contact with a body that is not dynamic picks among the n highest, so that the floor is solved
// last. Returns the colour's bit, or zero if none is free.
fn choose_bid(free_colors: u32, candidates: u32, seed: u32, are_both_dynamic: bool) -> u32 {
    let choices = max(countOneBits(free_colors), 1u);
    let pick = hash(seed) % clamp(candidates, 1u, choices);
    return nth_set_bit(free_colors, select(choices - 1u - pick, pick, are_both_dynamic));
}

fn inverse_mass_or_zero(body: u32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return dynamics_at(body).inverse_mass;
}

// Marks the colour that was won as used on a body. If none was won, adds the contact's load to the body instead, and
// the first contact to do so lists the body for `solve/merge`.
fn settle_on_body(body: u32, won_color: u32, load: u32) {
    if body == NONE {
        return;
    }
    if won_color != 0u {
        atomicOr(&claims[body].used, won_color);
    } else if atomicAdd(&claims[body].load, load) == 0u {
        set_jacobi_bodies(take_place(JACOBI_BODIES), body);
    }
}

fn run(item: u32, round: u32) {
    let candidate = color_candidates_at(item);
    if candidate.state == SETTLED {
        return;
    }
    let a = candidate.bodies.x;
    let b = candidate.bodies.y;
    let seed = candidate.state & ~ALL_COLORS;
    let last_bid = candidate.state & ALL_COLORS;
    let on_a = colors_of(a, round);
    let on_b = colors_of(b, round);
    let contested = (on_a.last_bids | on_b.last_bids) >> CONTESTED_SHIFT;
    let won_color = last_bid & ~contested;
    var state = SETTLED;
    // No colour is freed while the rounds go on. So a candidate that finds none free in the first has no need to bid,
    // which spares a body with thousands of contacts as many atomics in each round.
    let is_hopeless = round == 0u && ((on_a.used | on_b.used) & ALL_COLORS) == ALL_COLORS;

    if won_color == 0u && round < COLOR_ROUNDS && !is_hopeless {
        let are_both_dynamic = a != NONE && b != NONE;
        // With two dynamic bodies this candidate is counted on both, so one is taken off.
        let candidates = on_a.used / ONE_CANDIDATE + on_b.used / ONE_CANDIDATE - u32(are_both_dynamic);
        let free_colors = ALL_COLORS & ~(taken_colors(on_a) | taken_colors(on_b));
        let bid = choose_bid(free_colors, candidates, seed + round, are_both_dynamic);
        place_bid(a, round, bid);
        place_bid(b, round, bid);
        state = seed | bid;
    } else {
        let inverse_masses = vec2(inverse_mass_or_zero(a), inverse_mass_or_zero(b));
        settle_on_body(a, won_color, load_on(inverse_masses.x, inverse_masses.y));
        settle_on_body(b, won_color, load_on(inverse_masses.y, inverse_masses.x));
        let color = min(countTrailingZeros(won_color), UNCOLORED);
        let manifold = constraints_slot(candidate.constraint);
        set_manifolds_color(manifold, color);
        place_constraint(candidate.constraint, manifold, candidate.bodies, color);
    }
    set_color_candidates_state(item, state);
}
