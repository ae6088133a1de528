// One invocation per new particle, at the start of a tick. Reads the particles that the host has uploaded and the
// emitters' batches, and writes the new particles at the end of their set, in that order. The set's count is raised
// afterwards. `launch.mode` is one in a tick that is skipped, whose emitters give nothing.
#import common/counts
#import common/for_each
#import particles/emitter

#buffer read given: array<Particle>
#buffer read emitter_batches: array<EmitterBatch>
#buffer read_write particles: array<Particle>
#buffer read_write particle_extras: array<vec4f>

fn item_count() -> u32 {
    return pool.spawned;
}

// The last set whose new particles start at or before an item, by a binary search.
fn set_of_spawn(item: u32) -> u32 {
    var index = 0u;
    var remaining = pool.sets;
    while remaining > 1u {
        let half = remaining / 2u;
        index += select(0u, half, sets_first_spawn(index + half) <= item);
        remaining -= half;
    }
    return index;
}

fn run(item: u32) {
    enter_set(set_of_spawn(item));
    let number = item - sets_first_spawn(own_set);
    let place = own.first_slot + own.population + number;
    if own.kind == MATTER_GRAINS {
        particle_extras[place] = vec4(0.0);
    }
    if number < sets_uploaded(own_set) {
        particles[place] = given[sets_first_given(own_set) + number];
    } else if launch.mode == 0u {
        var index = number - sets_uploaded(own_set);
        var batch = sets_first_batch(own_set);
        while index >= emitter_batches[batch].count {
            index -= emitter_batches[batch].count;
            batch++;
        }
        particles[place] = emitted_particle(emitter_batches[batch], index);
    }
}
