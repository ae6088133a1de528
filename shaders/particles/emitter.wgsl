// Where and how fast an emitter's particles start.
//
// Particles that start closer than a spacing push each other apart, and a stream of them sprays. So a stream that is
// nearly full takes the sites of its nozzle in turn. The sites lie a spacing apart on rings that are a spacing apart,
// and by the time that a site is used again, its last particle is a spacing downstream. A thinner stream is scattered
// over the nozzle, where that order would show as a spiral.
#import particles/set

// These are the steps of two low-discrepancy sequences, as fractions of 2^32: Roberts's R2 for a disc, and the golden
// ratio for a line.
const R2_STEPS = vec3(0xc13fa9a9u, 0x91e10da5u, 0u);
const GOLDEN_STEP: u32 = 0x9e3779b9u;
// The rings lie this many spacings further out, since six sites round one are more crowded than a fluid at rest.
const RING_SHIFT: f32 = 0.2;
const TWO_TO_THE_24 = 16777216.0;

// Turns the top 24 bits of each word into a number from 0 up to 1.
fn unit_fractions(bits: vec3u) -> vec3f {
    return vec3f(bits >> vec3(8u)) / TWO_TO_THE_24;
}

fn polar(radius: f32, turns: f32) -> vec2f {
    return radius * vec2(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
}

// The number of sites on the rings before this one. It is the area that they cover, in squared spacings.
fn sites_within(ring: f32) -> f32 {
    return select(max(floor(PI * (ring - 0.5) * (ring - 0.5)), 1.0), 0.0, ring == 0.0);
}

// The outermost ring may have fewer sites than would fit, and spreads them evenly.
fn site_on_disc(site: u32, sites: u32) -> vec2f {
    var ring = round(sqrt((f32(site) + 0.5) / PI));
    ring += f32(f32(site) >= sites_within(ring + 1.0)) - f32(f32(site) < sites_within(ring));
    let first = sites_within(ring);
    let on_ring = min(sites_within(ring + 1.0), f32(sites)) - first;
    return polar((ring + RING_SHIFT * f32(ring > 0.0)) * own.spacing, (f32(site) - first) / on_ring);
}

// Where on the emitter its particle number `serial` starts. In a planar world the emitter is a slit.
fn emitter_offset(batch: EmitterBatch, serial: u32) -> vec3f {
    let sample = unit_fractions(serial * R2_STEPS);
    var on_disc = polar(batch.radius * sqrt(sample.x), sample.y);
    var along_slit = batch.radius * (2.0 * unit_fractions(vec3(serial * GOLDEN_STEP)).x - 1.0);
    if batch.sites > 0u {
        on_disc = site_on_disc(serial % batch.sites, batch.sites);
        along_slit = (f32(serial % batch.sites) - 0.5 * f32(batch.sites - 1u)) * own.spacing;
    }
    let on_slit = vec3(-batch.axis.y, batch.axis.x, 0.0) * along_slit;
    return select(frame_around(batch.axis) * vec3(on_disc, 0.0), on_slit, has(own.flags, SET_PLANAR));
}

fn emitted_particle(batch: EmitterBatch, index: u32) -> Particle {
    let serial = batch.emitted + index;
    let random_words = vec3(hash(3u * serial), hash(3u * serial + 1u), hash(3u * serial + 2u));
    var particle = batch.template_particle;
    particle.velocity += batch.spread * flattened(2.0 * unit_fractions(random_words) - 1.0);

    // A batch is spread over the tick. A later particle starts behind the emitter, and passes it when its time comes.
    // In a full stream it also has the emitter's velocity just then, or each tick's batch would fall as a lump.
    let delay = tick.dt * f32(index) / f32(batch.count);
    let fall = sets_gravity(own_set) * (delay * f32(batch.sites > 0u));
    particle.position += emitter_offset(batch, serial) - (particle.velocity - 0.5 * fall) * delay;
    particle.velocity -= fall;
    particle.id += index;
    return particle;
}
