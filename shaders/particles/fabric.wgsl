// What a step does to cloth, a rope or a soft body: links, a volume, contacts with itself, and pins.
//
// Links are compliant constraints (Macklin, Müller and Chentanez 2016), solved side by side with split masses.
#import particles/contact
#import particles/pins

#buffer read strands: array<Strand>
#buffer read normals: array<vec4f>

// The part of a volume's error that a step takes out.
const INFLATION: f32 = 0.3;
// The part of its stretching that a link damps in a step.
const LINK_DAMPING: f32 = 0.3;

// Particles that are close at rest may stay so.
fn meet(place: Place, pace: ParticleVelocity, m: Meeting) -> mat3x4f {
    let at_rest = distance(fabric_vertices[m.slot].rest, fabric_vertices[m.other].rest) / set_params.spacing;
    return mat3x4(contact_shift(pace, particle_velocities_at(m.other), m, min(0.7 * at_rest, 1.0)), vec4(0.0), vec4(0.0));
}

// The impulse times the step.
fn link_pull(place: Place, pace: ParticleVelocity, link: Strand) -> vec3f {
    let apart = places_at(link.other).position - place.position;
    let along = direction_or(apart, vec3(0.0));
    let stretching = set_params.step * dot(particle_velocities_at(link.other).velocity - pace.velocity, along);
    let error = length(apart) - link.length + LINK_DAMPING * stretching;
    return along * (error * once_or_rigid(link.compliance) / (link.response + link.compliance / (set_params.step * set_params.step)));
}

// A compliant link has had its due after one iteration.
fn once_or_rigid(compliance: f32) -> f32 {
    return max(once(), f32(compliance == 0.0));
}

// Back to within `length` of a pin (Kim, Chentanez and Müller 2012).
fn tied(position: vec3f, mass: f32, pin: u32, length: f32) -> vec3f {
    if pin == NONE || !is_holding(pins[pin]) {
        return position;
    }
    let body = pins[pin].body;
    let anchor = anchor_of(pins[pin]);
    let shift = (anchor + clamp_length(position - anchor, length) - position) * yielding_of(body);
    recoil(body, anchor, shift * (mass / set_params.step));
    return position + shift;
}

fn urge_of(slot: u32, place: Place, pace: ParticleVelocity) -> Urge {
    let knot = fabric_vertices[slot];
    var pull = vec3(0.0);
    for (var link = knot.first_link; link < knot.first_corner; link++) {
        pull += link_pull(place, pace, strands[link]);
    }
    let sums = vec2f(bitcast<vec2i>(vec2(status_word(STATUS_VOLUME), status_word(STATUS_SLOPE)))) / f32(VOLUME_UNIT);
    let shortfall = clamp(1.0 - sums.x, -0.2, 0.2) * set_params.volume * set_params.spacing * set_params.spacing;
    let swell = normals[slot].xyz * (normals[slot].w * INFLATION * shortfall / max(sums.y * set_params.volume * set_params.volume, TINY));

    var shift = pull / abs(pace.mass) + swell * f32(set_params.volume > 0.0);
    if has(set_params.flags, SET_SEARCHED) {
        shift += sum_around(slot)[0].xyz;
    }
    let tethered = tied(place.position + shift, abs(pace.mass), knot.tether_pin, knot.tether);
    return Urge(tied(tethered, abs(pace.mass), knot.pin, 0.0) - place.position, false, false);
}

fn lift_off_wall(place: Place, pace: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
