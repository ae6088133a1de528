// One invocation per particle, at the start of a tick. Reads the particle's velocity, and writes to its set's survey if
// it is too fast for one search a tick: see `particles/pace`.
#import common/counts
#import particles/for_each_particle
#import particles/pace

#buffer read particles: array<Particle>
#buffer read_write surveys: array<SetSurvey>

fn run_particle(index: u32) {
    let halvings = halvings_for(own, length(particles[index].velocity) * tick.dt);
    // Only whether a count passes the tolerance matters, so the particles stop counting there.
    if halvings > 0u && atomicLoad(&surveys[own_set].fast[halvings - 1u]) <= tolerated_strays(own) {
        atomicAdd(&surveys[own_set].fast[halvings - 1u], 1u);
    }
}
