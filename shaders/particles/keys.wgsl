// One invocation per index that may hold a particle. Reads the particle's position, and writes the key and the value
// that the sort takes: its bucket and its index. An index that holds no particle gets a key that sorts last.
#import common/counts
#import common/for_each
#import particles/grid

#buffer read particles: array<Particle>
#buffer read_write buckets: array<u32>
#buffer read_write order: array<u32>

fn item_count() -> u32 {
    return set_params.bound;
}

fn run(index: u32) {
    let bucket = bucket_of_cell(grid_cell_at(particles[index].position));
    buckets[index] = select(bucket_count(), bucket, index < population());
    order[index] = index;
}
