// One invocation per edited particle. Ids rise along the array, so a binary search finds it, if it still lives.
#import common/counts
#import common/for_each
#import particles/status

#buffer read particle_edits: array<ParticleEdit>
#buffer read_write particles: array<Particle>

fn item_count() -> u32 {
    return set_params.edits * min(population(), 1u);
}

fn run(item: u32) {
    let edit = particle_edits[item];
    // Counted from the oldest, ids may wrap.
    let oldest = particles[0].id;
    var place = 0u;
    var length = population();
    while length > 1u {
        let half = length / 2u;
        place += select(0u, half, particles[place + half].id - oldest <= edit.id - oldest);
        length -= half;
    }
    if particles[place].id != edit.id {
        return;
    }
    if has(edit.flags, PARTICLE_MOVED) {
        particles[place].position = edit.position;
        particles[place].is_settled = 0u;
    }
    if has(edit.flags, PARTICLE_THROWN) {
        particles[place].velocity = edit.velocity;
    }
    if has(edit.flags, PARTICLE_REMOVED) {
        particles[place].life = 0.0;
    }
}
