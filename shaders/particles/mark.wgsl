// One invocation per place, and one more. Marks the particles that live, for a scan to rank them.
#import common/counts
#import common/for_each
#import particles/status

#buffer read particles: array<Particle>
#buffer read_write ranks: array<u32>

fn item_count() -> u32 {
    return set_params.bound + 1u;
}

fn run(item: u32) {
    ranks[item] = u32(item < population() && particles[item].life > 0.0);
}
