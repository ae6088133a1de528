// The grid of the neighbour search. It has no bounds, and its cells are hashed into buckets. Cells that follow each
// other along x go to buckets that follow each other, so a row of three cells is one range of the sorted particles.
#import particles/status

// A cell's coordinates are clamped to this, so that they fit in an integer.
const MAX_GRID_CELL: f32 = 1e9;
// A cell's bucket comes from its dot product with these factors.
const CELL_HASH = vec3(1u, 0x9e3779b1u, 0x85ebca77u);

// This is a power of two. It follows the number of particles and not the capacity, which may differ between two runs.
fn bucket_count() -> u32 {
    return 1u << firstLeadingBit(max(population(), MIN_GRID_BUCKETS));
}

fn grid_cell_at(position: vec3f) -> vec3i {
    return vec3i(floor(clamp(position / set_params.range, vec3(-MAX_GRID_CELL), vec3(MAX_GRID_CELL))));
}

fn bucket_of_cell(cell: vec3i) -> u32 {
    return dot(bitcast<vec3u>(cell), CELL_HASH) & (bucket_count() - 1u);
}
