// A grid with no bounds, hashed into buckets. Cells that follow each other along x take buckets that do.
#import particles/status

// It follows the population, which unlike a capacity is the same in every run.
fn bucket_count() -> u32 {
    return 1u << firstLeadingBit(max(population(), 16u));
}

fn cell_at(position: vec3f) -> vec3i {
    return vec3i(floor(clamp(position / set_params.range, vec3(-1e9), vec3(1e9))));
}

fn bucket_of(cell: vec3i) -> u32 {
    return dot(bitcast<vec3u>(cell), vec3(1u, 0x9e3779b1u, 0x85ebca77u)) & (bucket_count() - 1u);
}
