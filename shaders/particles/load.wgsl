// One invocation per particle that is awake, after the first sort of a tick. Reads the particle that gets this slot,
// and writes its working state. The particles themselves stay in the order of their creation.
#import common/counts
#import particles/for_each_awake
#import particles/rest
#import particles/state

#buffer read particles: array<Particle>
#buffer read particle_extras: array<vec4f>
#buffer read_write statuses: array<SetStatus>
// This has the index of the particle at each rank.
#buffer read sorted_values: array<u32>
#column read_write states: ParticleState
#column read_write notes: ParticleNotes

fn run_particle(slot: u32) {
    var index = slot;
    if matter_is_sorted(own.kind) {
        index = sorted_values[slot];
    }
    let particle = particles[index];
    var mass = particle.mass;
    if own.kind == MATTER_GRAINS || own.kind == MATTER_FABRIC {
        let extra = particle_extras[index];
        set_states_extra(slot, extra);
        // A fabric's particle keeps the mass that a load has given it here, negated. A grain has zero.
        mass = max(mass, -extra.w);
    }
    let settled_sign = select(-1.0, 1.0, has(particle.rest, REST_SETTLED));
    set_states_place(slot, ParticlePosition(particle.position, settled_sign));
    set_states_motion(slot, ParticleVelocity(particle.velocity, settled_sign * mass));

    // A fluid can drain from under a body without the particles that touch the body moving much.
    let may_rest = own.kind != MATTER_FLUID || statuses[own_set].memory.is_calm == 1u;
    let is_resting = may_rest && has_rested(particle.rest) && particle.life > tick.dt;
    set_notes_ledger(slot, ParticleLedger(index, 0.0, mass, u32(is_resting)));
}
