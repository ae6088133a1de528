// One invocation per new particle. Appends those that the host gave, and then those of each emitter.
#import common/counts
#import common/for_each
#import particles/status

#buffer read given: array<Particle>
#buffer read emitter_batches: array<EmitterBatch>
#buffer read_write particles: array<Particle>

fn item_count() -> u32 {
    return births();
}

fn unit_of(bits: vec3u) -> vec3f {
    return vec3f(bits >> vec3(8u)) / 16777216.0;
}

// Successive particles are spread evenly over the nozzle by Roberts's R2 sequence, and over the tick.
fn emitted(nozzle: EmitterBatch, index: u32) -> Particle {
    let serial = nozzle.emitted + index;
    let disc = unit_of(serial * vec3(0xc13fa9a9u, 0x91e10da5u, 0u));
    let across = nozzle.radius * sqrt(disc.x) * vec3(cos(6.2831853 * disc.y), sin(6.2831853 * disc.y), 0.0);
    let dice = 2.0 * unit_of(vec3(hash(3u * serial), hash(3u * serial + 1u), hash(3u * serial + 2u))) - 1.0;
    var particle = nozzle.template_particle;
    let along_slit = vec3(-nozzle.axis.y, nozzle.axis.x, 0.0) * (nozzle.radius * (2.0 * unit_of(vec3(serial * 0x9e3779b9u)).x - 1.0));
    particle.velocity += nozzle.spread * flattened(dice);
    particle.position += select(frame_around(nozzle.axis) * across, along_slit, has(set_params.flags, SET_PLANAR)) - particle.velocity * (tick.dt * f32(index) / f32(nozzle.count));
    particle.id += index;
    return particle;
}

fn run(item: u32) {
    if item < set_params.given {
        particles[population() + item] = given[item];
        return;
    }
    var index = item - set_params.given;
    var nozzle = 0u;
    while index >= emitter_batches[nozzle].count {
        index -= emitter_batches[nozzle].count;
        nozzle++;
    }
    particles[population() + item] = emitted(emitter_batches[nozzle], index);
}
