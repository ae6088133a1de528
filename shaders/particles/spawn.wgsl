// One invocation per new particle, at the start of a tick. Reads the particles that the host has uploaded and the
// emitters' batches, and writes the new particles at the end of the set, in that order. The set's count is raised
// afterwards.
#import common/counts
#import common/for_each
#import particles/status

#buffer read given: array<Particle>
#buffer read emitter_batches: array<EmitterBatch>
#buffer read_write particles: array<Particle>

// These are the steps of two low-discrepancy sequences, as fractions of 2^32: Roberts's R2 for a disc, and the golden
// ratio for a line.
const R2_STEPS = vec3(0xc13fa9a9u, 0x91e10da5u, 0u);
const GOLDEN_STEP: u32 = 0x9e3779b9u;
const FULL_TURN = 6.2831853;
const TWO_TO_THE_24 = 16777216.0;

fn item_count() -> u32 {
    return new_particle_count();
}

// Turns the top 24 bits of each word into a number from 0 up to 1.
fn unit_fractions(bits: vec3u) -> vec3f {
    return vec3f(bits >> vec3(8u)) / TWO_TO_THE_24;
}

// Where on the emitter its particle number `serial` starts. Successive particles are spread evenly over the disc, or in
// a planar world over the slit.
fn emitter_offset(batch: EmitterBatch, serial: u32) -> vec3f {
    let sample = unit_fractions(serial * R2_STEPS);
    let angle = FULL_TURN * sample.y;
    let on_disc = batch.radius * sqrt(sample.x) * vec3(cos(angle), sin(angle), 0.0);
    let along_slit = batch.radius * (2.0 * unit_fractions(vec3(serial * GOLDEN_STEP)).x - 1.0);
    let on_slit = vec3(-batch.axis.y, batch.axis.x, 0.0) * along_slit;
    return select(frame_around(batch.axis) * on_disc, on_slit, has(set_params.flags, SET_PLANAR));
}

fn emitted_particle(batch: EmitterBatch, index: u32) -> Particle {
    let serial = batch.emitted + index;
    let random_words = vec3(hash(3u * serial), hash(3u * serial + 1u), hash(3u * serial + 2u));
    var particle = batch.template_particle;
    particle.velocity += batch.spread * flattened(2.0 * unit_fractions(random_words) - 1.0);
    // A batch is spread over the tick. A later particle starts behind the emitter, and passes it when its time comes.
    let delay = tick.dt * f32(index) / f32(batch.count);
    particle.position += emitter_offset(batch, serial) - particle.velocity * delay;
    particle.id += index;
    return particle;
}

fn run(item: u32) {
    if item < set_params.uploaded {
        particles[population() + item] = given[item];
        return;
    }
    var index = item - set_params.uploaded;
    var batch = 0u;
    while index >= emitter_batches[batch].count {
        index -= emitter_batches[batch].count;
        batch++;
    }
    particles[population() + item] = emitted_particle(emitter_batches[batch], index);
}
