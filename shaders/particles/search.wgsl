// Lists the particles within range of each, in the order of the grid. The rest of a list is the particle itself.
//
// A crowd is sampled: only so many of each row of cells are looked at, and only so many are listed.
#import common/counts
#import particles/grid
#import particles/set_params
#import particles/order

#buffer read particles: array<Particle>
#buffer read starts: array<u32>
#texture read places: Place
#texture write neighbors: Neighbors

// A bit for each.
const CHUNK: u32 = 32u;
const MOST_IN_A_ROW: u32 = 3u * CHUNK;

// A list that is being written, and its last four entries.
struct List {
    length: u32,
    latest: vec4u,
}

// Ranks run round the end of the grid.
fn candidate(rank: u32) -> u32 {
    return slot_at(select(rank, rank - population(), rank >= population()));
}

fn appended(list: List, slot: u32, other: u32) -> List {
    let longer = List(list.length + 1u, vec4(list.latest.yzw, other));
    if longer.length % 4u == 0u {
        set_neighbors(NEIGHBOR_TEXELS * slot + list.length / 4u, Neighbors(longer.latest));
    }
    return longer;
}

// A bit for each of the ranks from `first` that is near. Few are, so all are tested before any is listed.
fn near_ones(slot: u32, position: vec3f, first: u32, end: u32) -> u32 {
    var near = 0u;
    var rank = first;
    loop {
        let other = candidate(rank);
        let is_near = (length_squared(places_at(other).position - position) < set_params.range * set_params.range) & (other != slot);
        near |= u32(is_near & (rank < end)) << (rank - first);
        rank++;
        if rank >= end {
            break;
        }
    }
    return near;
}

fn with_ranks(before: List, slot: u32, position: vec3f, start: u32, end: u32) -> List {
    var list = before;
    var first = start;
    loop {
        var near = near_ones(slot, position, first, min(end, first + CHUNK));
        loop {
            if near != 0u && list.length < 4u * NEIGHBOR_TEXELS {
                list = appended(list, slot, candidate(first + countTrailingZeros(near)));
            }
            near &= near - 1u;
            if near == 0u {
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

fn first_bucket(home: vec3i, row: i32) -> u32 {
    return bucket_of(home + vec3(-1, row % 3 - 1, row / 3 - 1));
}

fn run(slot: u32) {
    let home = cell_at(particles[particle_in(slot)].position);
    let position = places_at(slot).position;
    var list = List();
    var row = 0;
    loop {
        let first = first_bucket(home, row);
        // Rows may share buckets. What an earlier row has covered is left out.
        var span = vec2(0u, 3u);
        for (var earlier = 0; earlier < row; earlier++) {
            let apart = (first_bucket(home, earlier) - first + 2u) & (bucket_count() - 1u);
            span.x = select(span.x, max(span.x, apart + 1u), apart <= 2u);
            span.y = select(span.y, min(span.y, apart - 2u), apart == 3u || apart == 4u);
        }
        let buckets = (first + vec2(min(span.x, span.y), span.y)) & vec2(bucket_count() - 1u);
        let start = starts[buckets.x];
        let end = starts[buckets.y] + select(0u, population(), buckets.y < buckets.x);
        list = with_ranks(list, slot, position, start, min(end, start + MOST_IN_A_ROW));
        row++;
        if row == 9 {
            break;
        }
    }
    if list.length < 4u * NEIGHBOR_TEXELS {
        let unwritten = list.length % 4u;
        let latest = select(select(list.latest.wwww, list.latest.zwww, unwritten == 2u), list.latest.yzww, unwritten == 3u);
        set_neighbors(NEIGHBOR_TEXELS * slot + list.length / 4u, Neighbors(select(vec4(slot), latest, vec4(0u, 1u, 2u, 3u) < vec4(unwritten))));
    }
}
