// One invocation per place. Gives the sort each particle's bucket, and the empty places a key that comes last.
#import common/counts
#import common/for_each
#import particles/grid

#buffer read particles: array<Particle>
#buffer read_write buckets: array<u32>
#buffer read_write order: array<u32>

fn item_count() -> u32 {
    return set_params.bound;
}

fn run(item: u32) {
    buckets[item] = select(bucket_count(), bucket_of(cell_at(particles[item].position)), item < population());
    order[item] = item;
}
