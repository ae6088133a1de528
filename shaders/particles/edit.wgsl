// One invocation per edited particle. Finds the particle by its id, and moves it, sets its velocity or removes it. An
// edit of a particle that has died does nothing.
//
// Reads the edit and the particles' ids. Writes the one particle.
#import common/counts
#import common/for_each
#import particles/set

#buffer read particle_edits: array<ParticleEdit>
#buffer read_write particles: array<Particle>

fn item_count() -> u32 {
    return pool.edits;
}

// The index of the last particle whose id is no later than `id`, by a binary search. Ids rise along the array, but they
// may wrap, so they are compared as distances from the oldest.
fn find_particle(id: u32) -> u32 {
    var index = own.first_slot;
    let oldest = particles[index].id;
    var remaining = own.population;
    while remaining > 1u {
        let half = remaining / 2u;
        index += select(0u, half, particles[index + half].id - oldest <= id - oldest);
        remaining -= half;
    }
    return index;
}

fn run(item: u32) {
    let edit = particle_edits[item];
    enter_set(edit.set_index);
    let index = find_particle(edit.id);
    if own.population == 0u || particles[index].id != edit.id {
        return;
    }
    // Any edit starts the time that the particle has been slow anew.
    particles[index].rest &= REST_SETTLED;
    if has(edit.flags, PARTICLE_MOVED) {
        particles[index].position = edit.position;
        particles[index].rest = 0u;
    }
    if has(edit.flags, PARTICLE_VELOCITY_SET) {
        particles[index].velocity = edit.velocity;
    }
    if has(edit.flags, PARTICLE_REMOVED) {
        // The particle keeps its place for now. `particles/cull` drops it once all the edits are done, before the
        // solver.
        particles[index].life = 0.0;
    }
}
