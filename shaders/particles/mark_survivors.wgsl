// One invocation per index that may hold a particle, and one more. Reads the particle's life, and writes one for a
// living particle and otherwise zero. An exclusive scan then turns these into ranks, and the extra entry into their
// total.
#import common/counts
#import common/for_each
#import particles/status

#buffer read particles: array<Particle>
#buffer read_write ranks: array<u32>

fn item_count() -> u32 {
    return set_params.bound + 1u;
}

fn run(index: u32) {
    ranks[index] = u32(index < population() && particles[index].life > 0.0);
}
