// One invocation per particle of one set, and then one per birth that the user's passes had room for. `launch.mode` is
// one in a tick that is skipped, whose emitters give nothing.
//
// Reads what the passes have written. Writes the particle's velocity and life, or a new particle after those of the
// emitters. A birth that was left unused gives a dead particle, which `particles/cull` drops before the solver. A value
// that is not finite is ignored.
#import common/counts
#import common/for_each
#import particles/set
#import particles/user_pass/request

#buffer read changes: array<TalusParticleChange>
#buffer read births: array<TalusBirth>
#buffer read_write particles: array<Particle>
#buffer read_write particle_extras: array<vec4f>

// A set spans no more than this, in m.
const MAX_COORDINATE: f32 = 1e6;

fn item_count() -> u32 {
    return sets_head_population(request.set_index) + request.birth_room;
}

fn change_particle(index: u32, change: TalusParticleChange) {
    let kick = flattened(change.force) * (tick.dt / particles[index].mass);
    if is_finite(kick) && any(kick != vec3(0.0)) {
        particles[index].velocity = clamp_length(particles[index].velocity + kick, tick.max_speed);
        particles[index].rest &= REST_SETTLED;
    }
    // The particle lives through this tick, in which it wakes the bodies that it touches. A skipped tick ages none.
    if change.is_removed != 0u && own.kind != MATTER_FABRIC {
        particles[index].life = select(TINY, 0.0, launch.mode == 1u);
    }
}

fn born_particle(number: u32) -> Particle {
    let birth = births[number];
    var particle = request.template_particle;
    particle.id += number;
    let is_valid = is_finite(birth.position) && is_finite(birth.velocity) && is_finite(vec3(birth.life));
    if birth.is_born == 0u || !is_valid || largest(abs(birth.position)) > MAX_COORDINATE {
        particle.life = 0.0;
        return particle;
    }
    particle.position = flattened(birth.position);
    particle.velocity = clamp_length(flattened(birth.velocity), tick.max_speed);
    particle.life = select(birth.life, particle.life, birth.life == 0.0);
    particle.user_data = birth.user_data;
    return particle;
}

fn run(item: u32) {
    enter_set(request.set_index);
    if item < own.population {
        change_particle(own.first_slot + item, changes[item]);
        return;
    }
    let spawned = sets_uploaded(own_set) + select(sets_emitted(own_set), 0u, launch.mode == 1u);
    let index = own.first_slot + spawned + item;
    particles[index] = born_particle(item - own.population);
    if own.kind == MATTER_GRAINS {
        particle_extras[index] = vec4(0.0);
    }
}
