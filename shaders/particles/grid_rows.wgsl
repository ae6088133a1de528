// Finds the particles of a grid's cells, once `particles/bin` has run.
#import particles/grid

// The first rank of each bucket, and the rank after its last. Both are zero for an empty one.
#buffer read bucket_spans: array<vec2u>
#column read binned: BinnedParticle

// The 27 cells round a particle are searched as nine rows of three.
const ROWS = 9;
// A dense clump is only sampled, so that no step is quadratic: this many particles are tested in a row at most.
const MAX_CANDIDATES_PER_ROW: u32 = 96u;

// The first rank of one of the nine rows round the cell `home`, and the rank after its last. A row can run past the
// last bucket and go on from the first, and then its ranks run past the set's: see `candidate_at`.
fn span_of_row(grid: Grid, home: vec3i, row: i32) -> vec2u {
    let cell = home + vec3(0, row % 3 - 1, row / 3 - 1);
    let left = bucket_spans[bucket_of_cell(grid, cell - vec3(1, 0, 0))];
    let middle = bucket_spans[bucket_of_cell(grid, cell)];
    let right = bucket_spans[bucket_of_cell(grid, cell + vec3(1, 0, 0))];
    let start = select(select(right.x, middle.x, middle.y > 0u), left.x, left.y > 0u);
    let last = select(select(left.y, middle.y, middle.y > 0u), right.y, right.y > 0u);
    let end = last + select(0u, grid.population, last > 0u && last <= start);
    return vec2(start, min(end, start + MAX_CANDIDATES_PER_ROW));
}

fn candidate_at(grid: Grid, rank: u32) -> BinnedParticle {
    return binned_at(select(rank, rank - grid.population, rank >= grid.first_slot + grid.population));
}
