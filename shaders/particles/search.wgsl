// One invocation per rank of each set that is binned and meets itself. Lists the particles that will be within range of
// this one half way to the next search, in the order of the grid.
//
// Reads the binned particles and the buckets' spans. Writes the particle's list of neighbours. Two particles that
// coincide have no direction to part in, so it also writes such a particle's position, with a nudge.
#import common/counts
#import common/for_each
#import particles/grid_rows
#import particles/neighbor_lists

#uniform pool_plan: PoolPlan
#column read_write neighbors: Neighbors
#column read_write states: ParticleState

// Candidates are tested in chunks of this many, so that one word has a bit for each.
const CHUNK: u32 = 32u;
// Two particles coincide if their squared distance is under this many squared spacings.
const COINCIDENT: f32 = 1e-8;
// The longest nudge along an axis, in spacings.
const NUDGE: f32 = 0.02;

// A list that is being written.
struct NeighborList {
    length: u32,
    // The last four entries, with the newest in w. They are stored whenever they fill a texel.
    latest: vec4u,
    nearest_squared: f32,
}

fn item_count() -> u32 {
    return pool_plan.sorted_slots;
}

fn append_neighbor(list: NeighborList, particle: BinnedParticle, other: BinnedParticle) -> NeighborList {
    let nearest_squared = min(list.nearest_squared, length_squared(other.position - particle.position));
    let longer = NeighborList(list.length + 1u, vec4(list.latest.yzw, other.slot), nearest_squared);
    if longer.length % 4u == 0u {
        set_neighbors(list_texel(particle.slot, list.length / 4u), Neighbors(longer.latest));
    }
    return longer;
}

// Returns a bit for each rank from `first` up to `end` whose particle is within range. Few are, so a whole chunk is
// tested before any is listed.
fn test_chunk(grid: Grid, particle: BinnedParticle, range: f32, first: u32, end: u32) -> u32 {
    var in_range = 0u;
    var rank = first;
    loop {
        let other = candidate_at(grid, rank);
        let squared_distance = length_squared(other.position - particle.position);
        let is_neighbor = (squared_distance < range * range) & (other.slot != particle.slot);
        in_range |= u32(is_neighbor & (rank < end)) << (rank - first);
        rank++;
        if rank >= end {
            break;
        }
    }
    return in_range;
}

// Appends the neighbours among a span of ranks.
fn search_span(before: NeighborList, grid: Grid, particle: BinnedParticle, range: f32, span: vec2u) -> NeighborList {
    var list = before;
    var first = span.x;
    loop {
        var in_range = test_chunk(grid, particle, range, first, min(span.y, first + CHUNK));
        loop {
            if in_range != 0u && list.length < MAX_NEIGHBORS {
                list = append_neighbor(list, particle, candidate_at(grid, first + countTrailingZeros(in_range)));
            }
            // This clears the lowest set bit.
            in_range &= in_range - 1u;
            if in_range == 0u {
                break;
            }
        }
        first += CHUNK;
        if first >= span.y {
            break;
        }
    }
    return list;
}

// Stores the entries that do not fill a texel, followed by padding.
fn finish_list(list: NeighborList, slot: u32) {
    let unstored = list.length % 4u;
    let one_or_two = select(list.latest.wwww, list.latest.zwww, unstored == 2u);
    let entries = select(one_or_two, list.latest.yzww, unstored == 3u);
    let padded = select(vec4(slot), entries, vec4(0u, 1u, 2u, 3u) < vec4(unstored));
    set_neighbors(list_texel(slot, list.length / 4u), Neighbors(padded));
}

fn nudge(slot: u32) {
    let random = unpack4x8snorm(hash(slot - own.first_slot + hash(tick.number))).xyz;
    set_states_place_position(slot, states_place_position(slot) + flattened(random) * (NUDGE * own.spacing));
}

fn search_for(particle: BinnedParticle) {
    let grid = grid_of(own_set);
    let range = sets_range(own_set);
    let home = grid_cell_at(grid, particle.position);
    var list = NeighborList(0u, vec4(0u), FAR);
    var row = 0;
    loop {
        list = search_span(list, grid, particle, range, span_of_row(grid, home, row));
        row++;
        if row == ROWS {
            break;
        }
    }
    if list.length < MAX_NEIGHBORS {
        finish_list(list, particle.slot);
    }
    if list.nearest_squared < COINCIDENT * own.spacing * own.spacing && own.kind != MATTER_FABRIC {
        nudge(particle.slot);
    }
}

fn run(rank: u32) {
    enter_set(set_of_slot(rank));
    if holds_particle(rank) && has(own.flags, SET_BINNING) && has(own.flags, SET_SEARCHED) {
        search_for(binned_at(rank));
    }
}
