// One invocation per particle, after the last substep. Reads the working state in this slot, and writes it back to its
// particle, which ages by a tick whether it is awake or not. Writes to the set's survey whether the particle is
// restless.
#import common/counts
#import particles/for_each_particle
#import particles/rest
#import particles/state

#buffer read_write particles: array<Particle>
#buffer read_write particle_extras: array<vec4f>
#buffer read_write surveys: array<SetSurvey>

fn store_particle(slot: u32) {
    let index = notes_ledger_index(slot);
    let position = states_place_position(slot);
    let motion = states_motion(slot);
    let mean_speed = distance(position, particles[index].position) / tick.dt;
    // A fabric under a load trembles from step to step without getting anywhere.
    let last_speed = select(length(motion.velocity), 0.0, own.kind == MATTER_FABRIC);
    let is_slow = max(mean_speed, last_speed) < tick.sleep_speed;
    let rest = rest_after(particles[index].rest, is_slow, motion.mass > 0.0);
    particles[index].position = position;
    particles[index].velocity = motion.velocity;
    particles[index].life -= tick.dt;
    particles[index].rest = rest;
    if own.kind == MATTER_GRAINS {
        particle_extras[index] = states_extra(slot);
    } else if own.kind == MATTER_FABRIC {
        particle_extras[index] = vec4(states_extra(slot).xyz, -abs(motion.mass));
    }
    if !has_rested(rest) && atomicLoad(&surveys[own_set].is_restless) == 0u {
        atomicStore(&surveys[own_set].is_restless, 1u);
    }
}

fn run_particle(slot: u32) {
    if is_set_awake() {
        store_particle(slot);
    } else {
        particles[slot].velocity = vec3(0.0);
        particles[slot].life -= tick.dt;
    }
}
