// One invocation per slot that the pool has room for, and one more. Reads the particle's life, and writes one for a
// living particle and otherwise zero. An exclusive scan then turns these into ranks.
#import common/counts
#import common/for_each
#import particles/set

#buffer read particles: array<Particle>
#buffer read_write ranks: array<u32>

fn item_count() -> u32 {
    return pool.capacity + 1u;
}

fn run(index: u32) {
    enter_set(set_of_slot(index));
    ranks[index] = u32(holds_particle(index) && particles[index].life > 0.0);
}
