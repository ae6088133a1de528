// One invocation per particle. Adds it to the tick's hash.
#import common/digest
#import particles/set_params

#buffer read particles: array<Particle>

fn run(index: u32) {
    let particle = particles[index];
    let digest = mixed3(vec2(particle.id, 3u), bits_of(particle.position));
    add_digest(PARTICLE_DIGEST, mixed3(digest, bits_of(particle.velocity)));
}
