// One invocation per particle, at the end of a tick that is hashed. Reads the particle's id, position and velocity, and
// writes only the counters, where it adds their digest to the sum.
#import common/digest
#import particles/for_each_particle

#buffer read particles: array<Particle>

// This differs from the seed of a body's digest.
const DIGEST_SEED: u32 = 3u;

fn run_particle(index: u32) {
    let particle = particles[index];
    let digest = mixed3(vec2(particle.id, DIGEST_SEED), bits_of(particle.position));
    add_digest(PARTICLE_DIGEST, mixed3(digest, bits_of(particle.velocity)));
}
