// One invocation per particle, once in each substep. Lists the particles within range of it, in the order of the grid.
//
// Reads the particle's position, the sorted order, the buckets' starts and the predicted positions. Writes the
// particle's list of neighbours, four to a texel. A list that is not full ends with the particle's own slot, as
// padding.
//
// The 27 cells round the particle are searched as nine rows of three. A dense clump is only sampled, so that no step is
// quadratic: a limited number of particles is tested in each row, and a limited number is listed.
#import common/counts
#import particles/for_each_particle
#import particles/grid
#import particles/order

#buffer read particles: array<Particle>
#buffer read bucket_ranks: array<u32>
#texture read places: ParticlePosition
#texture write neighbors: Neighbors

// Candidates are tested in chunks of this many, so that one word has a bit for each.
const CHUNK: u32 = 32u;
const MAX_CANDIDATES_PER_ROW: u32 = 3u * CHUNK;
const MAX_NEIGHBORS: u32 = 4u * NEIGHBOR_TEXELS;
const ROWS = 9;
const CELLS_PER_ROW: u32 = 3u;

// A list that is being written.
struct NeighborList {
    length: u32,
    // The last four entries, with the newest in w. They are stored whenever they fill a texel.
    latest: vec4u,
}

// A row's ranks can run past the last bucket, and then go on from the first.
fn candidate_slot(rank: u32) -> u32 {
    return slot_of_rank(select(rank, rank - population(), rank >= population()));
}

fn append_neighbor(list: NeighborList, slot: u32, other: u32) -> NeighborList {
    let longer = NeighborList(list.length + 1u, vec4(list.latest.yzw, other));
    if longer.length % 4u == 0u {
        set_neighbors(NEIGHBOR_TEXELS * slot + list.length / 4u, Neighbors(longer.latest));
    }
    return longer;
}

// Returns a bit for each rank from `first` up to `end` whose particle is within range. Few are, so a whole chunk is
// tested before any is listed.
fn test_chunk(slot: u32, position: vec3f, first: u32, end: u32) -> u32 {
    var in_range = 0u;
    var rank = first;
    loop {
        let other = candidate_slot(rank);
        let squared_distance = length_squared(places_at(other).position - position);
        let is_neighbor = (squared_distance < set_params.range * set_params.range) & (other != slot);
        in_range |= u32(is_neighbor & (rank < end)) << (rank - first);
        rank++;
        if rank >= end {
            break;
        }
    }
    return in_range;
}

// Appends the neighbours among the ranks from `start` up to `end`.
fn search_ranks(before: NeighborList, slot: u32, position: vec3f, start: u32, end: u32) -> NeighborList {
    var list = before;
    var first = start;
    loop {
        var in_range = test_chunk(slot, position, first, min(end, first + CHUNK));
        loop {
            if in_range != 0u && list.length < MAX_NEIGHBORS {
                list = append_neighbor(list, slot, candidate_slot(first + countTrailingZeros(in_range)));
            }
            // This clears the lowest set bit.
            in_range &= in_range - 1u;
            if in_range == 0u {
                break;
            }
        }
        first += CHUNK;
        if first >= end {
            break;
        }
    }
    return list;
}

// The bucket of the first cell of one of the nine rows round the cell `home`.
fn first_bucket(home: vec3i, row: i32) -> u32 {
    return bucket_of_cell(home + vec3(-1, row % 3 - 1, row / 3 - 1));
}

// The first bucket that a row has to search, and the one after its last. Two rows may hash to overlapping buckets, so
// what an earlier row has covered is left out, or a neighbour would be listed twice.
fn new_buckets(home: vec3i, row: i32) -> vec2u {
    let first = first_bucket(home, row);
    var begin = 0u;
    var end = CELLS_PER_ROW;
    for (var earlier = 0; earlier < row; earlier++) {
        // This is the earlier row's last bucket, counted from this row's first. From 0 to 2 the earlier row covers the
        // start of this one, and at 3 or 4 it covers the end.
        let last = (first_bucket(home, earlier) - first + 2u) & (bucket_count() - 1u);
        begin = select(begin, max(begin, last + 1u), last <= 2u);
        end = select(end, min(end, last - 2u), last == 3u || last == 4u);
    }
    return (first + vec2(min(begin, end), end)) & vec2(bucket_count() - 1u);
}

// Stores the entries that do not fill a texel, followed by padding.
fn finish_list(list: NeighborList, slot: u32) {
    let unstored = list.length % 4u;
    let one_or_two = select(list.latest.wwww, list.latest.zwww, unstored == 2u);
    let entries = select(one_or_two, list.latest.yzww, unstored == 3u);
    let padded = select(vec4(slot), entries, vec4(0u, 1u, 2u, 3u) < vec4(unstored));
    set_neighbors(NEIGHBOR_TEXELS * slot + list.length / 4u, Neighbors(padded));
}

fn run(slot: u32) {
    // The sort used the position at the start of the substep, and distances use the predicted one.
    let home = grid_cell_at(particles[particle_in_slot(slot)].position);
    let position = places_at(slot).position;
    var list = NeighborList();
    var row = 0;
    loop {
        let span = new_buckets(home, row);
        let start = bucket_ranks[span.x];
        let end = bucket_ranks[span.y] + select(0u, population(), span.y < span.x);
        list = search_ranks(list, slot, position, start, min(end, start + MAX_CANDIDATES_PER_ROW));
        row++;
        if row == ROWS {
            break;
        }
    }
    if list.length < MAX_NEIGHBORS {
        finish_list(list, slot);
    }
}
