// The part of `particles/step` that is for cloth, a rope or a soft body. With the predicted positions x and the step h:
//
//   link     C = |x_j - x_i| - rest length
//            m_i dx_i = n (C + LINK_DAMPING h dC/dt) / (w + compliance / h^2)
//   volume   C = V - rest volume
//            dx_i = -VOLUME_RELAXATION C g_i / (sum over all particles of |g|^2)
//   tether   C = length - |x_i - anchor| >= 0
//   pin      a tether of no length
//
// Here n is the unit vector from i to j, m is a mass, and g_i is the gradient of the volume V from `particles/surface`.
// Links are XPBD constraints (Macklin, Müller and Chentanez 2016). They are all solved at once, so w is the sum of the
// two particles' inverse masses after mass splitting. Tethers are long-range attachments (Kim, Chentanez and Müller
// 2012). A fabric that collides with itself also has the contacts of `particles/contact`.
#import particles/contact
#import particles/pins

// This holds each particle's links, followed by the triangles that it is a corner of.
#buffer read strands: array<FabricLink>
// The direction of the volume's gradient is in xyz, and its length is in w.
#buffer read normals: array<vec4f>

// The fraction of the volume's error that a step takes out.
const VOLUME_RELAXATION: f32 = 0.3;
// A step acts on no more of an error than this fraction of the rest volume.
const MAX_VOLUME_ERROR: f32 = 0.2;
// The fraction of its rate of stretching that a link damps in a step.
const LINK_DAMPING: f32 = 0.3;
// Particles that are close at rest must not push each other apart, so they touch at this fraction of their rest
// distance.
const TOUCHING_OVER_REST_DISTANCE: f32 = 0.7;

// Column 0 has the contact's correction. The other columns are not used.
fn neighbor_terms(predicted: ParticlePosition, motion: ParticleVelocity, neighbor: Neighbor) -> NeighborTerms {
    let rest_distance = distance(fabric_vertices_rest(neighbor.own_slot), fabric_vertices_rest(neighbor.slot));
    let touching_distance = min(TOUCHING_OVER_REST_DISTANCE * (rest_distance / set_params.spacing), 1.0);
    let contact = contact_correction(motion, particle_velocities_at(neighbor.slot), neighbor, touching_distance);
    return NeighborTerms(contact, vec4(0.0), vec4(0.0));
}

// The correction that one link asks of a particle, times the particle's mass.
fn link_correction(predicted: ParticlePosition, motion: ParticleVelocity, link: FabricLink) -> vec3f {
    let offset = places_at(link.other).position - predicted.position;
    let direction = direction_or(offset, vec3(0.0));
    let stretching = set_params.step * dot(particle_velocities_at(link.other).velocity - motion.velocity, direction);
    let error = length(offset) - link.length + LINK_DAMPING * stretching;
    // A link keeps no accumulated multiplier, so a compliant one has given all its force after a step's first
    // iteration.
    let weight = max(first_iteration_weight(), f32(link.compliance == 0.0));
    return direction * (error * weight / (link.response + link.compliance / (set_params.step * set_params.step)));
}

// The correction that restores a soft body's volume. `particles/surface` has summed V / V0 and |g|^2 (spacing / V0)^2,
// where V0 is the rest volume.
fn volume_correction(slot: u32) -> vec3f {
    let sums = vec2f(bitcast<vec2i>(vec2(status_word(STATUS_VOLUME), status_word(STATUS_SLOPE)))) / f32(VOLUME_UNIT);
    let relative_error = clamp(1.0 - sums.x, -MAX_VOLUME_ERROR, MAX_VOLUME_ERROR);
    // Both of these have a factor of the squared spacing, which cancels.
    let error = relative_error * set_params.volume * set_params.spacing * set_params.spacing;
    let squared_gradients = max(sums.y * set_params.volume * set_params.volume, TINY);
    return normals[slot].xyz * (normals[slot].w * VOLUME_RELAXATION * error / squared_gradients);
}

// Brings a position back to within `max_distance` of a pin, and gives the pin's body the opposite impulse.
fn apply_tether(position: vec3f, mass: f32, pin: u32, max_distance: f32) -> vec3f {
    if pin == NONE || !is_holding(pins[pin]) {
        return position;
    }
    let body = pins[pin].body;
    let anchor = pin_position(pins[pin]);
    let correction = (anchor + clamp_length(position - anchor, max_distance) - position) * particle_share(body);
    react_on_body(body, anchor, correction * (mass / set_params.step));
    return position + correction;
}

fn own_correction(slot: u32, predicted: ParticlePosition, motion: ParticleVelocity) -> Correction {
    let vertex = fabric_vertices_at(slot);
    let mass = abs(motion.mass);
    var from_links = vec3(0.0);
    for (var link = vertex.first_link; link < vertex.first_corner; link++) {
        from_links += link_correction(predicted, motion, strands[link]);
    }
    let is_soft_body = set_params.volume > 0.0;
    var correction = from_links / mass + volume_correction(slot) * f32(is_soft_body);
    if has(set_params.flags, SET_SEARCHED) {
        correction += sum_over_neighbors(slot)[0].xyz;
    }
    let tethered = apply_tether(predicted.position + correction, mass, vertex.tether_pin, vertex.tether);
    let pinned = apply_tether(tethered, mass, vertex.pin, 0.0);
    return Correction(pinned - predicted.position, false, false);
}

fn plane_repulsion(predicted: ParticlePosition, motion: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
