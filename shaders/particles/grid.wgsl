// The grid of a set's neighbour search. It has no bounds, and its cells are hashed into buckets, which are numbered
// within the set's range of slots. Cells that follow each other along x go to buckets that follow each other, so a row
// of three cells is one range of the sorted particles.
#import particles/set

// A cell's coordinates are clamped to this, so that they fit in an integer.
const MAX_GRID_CELL: f32 = 1e9;
// A row of cells starts at the fraction of the buckets that the R2 sequence gives its y and z. With MIN_GRID_BUCKETS or
// more, that keeps the nine rows round any cell from sharing a bucket, so no neighbour is found twice.
const ROW_STEPS = vec2(0xc13fa9a9u, 0x91e10da5u);

struct Grid {
    first_slot: u32,
    population: u32,
    // There are two to this power of buckets. That follows the number of particles and not the capacity, which may
    // differ between two runs.
    bucket_bits: u32,
    cell_width: f32,
}

fn grid_of(index: u32) -> Grid {
    let head = sets_head(index);
    let bucket_bits = firstLeadingBit(max(head.population, MIN_GRID_BUCKETS));
    return Grid(head.first_slot, head.population, bucket_bits, sets_cell_width(index));
}

fn grid_cell_at(grid: Grid, position: vec3f) -> vec3i {
    return vec3i(floor(clamp(position / grid.cell_width, vec3(-MAX_GRID_CELL), vec3(MAX_GRID_CELL))));
}

fn bucket_of_cell(grid: Grid, cell: vec3i) -> u32 {
    let words = bitcast<vec3u>(cell);
    let row_start = dot(words.yz, ROW_STEPS) >> (32u - grid.bucket_bits);
    return grid.first_slot + ((row_start + words.x) & ((1u << grid.bucket_bits) - 1u));
}
