// One invocation per particle of a fabric that makes this pass. With the predicted positions x and the step h:
//
//   link     C = |x_j - x_i| - rest length
//            m_i dx_i = n (C + LINK_DAMPING h dC/dt) / (w + compliance / h^2)
//   volume   C = V - rest volume
//            dx_i = -VOLUME_RELAXATION C g_i / (sum over all particles of |g|^2)
//
// Here n is the unit vector from i to j, m is a mass, and g_i is the gradient of the volume V from
// `particles/fabric/normals`. Links are XPBD constraints (Macklin, Müller and Chentanez 2016). They are all solved at
// once, so w is the sum of the two particles' inverse masses after mass splitting. A fabric that collides with itself
// also has the contacts of `particles/contact`.
//
// Reads the working state of the particle and of those that it is linked to or near. Writes its correction.
#import common/counts
#import particles/contact
#import particles/fabric/strands
#import particles/for_each_awake

#buffer read particle_pushes: array<PushTotals>
#column read_write notes: ParticleNotes

// The fraction of the volume's error that a step takes out.
const VOLUME_RELAXATION: f32 = 0.3;
// A step acts on no more of an error than this fraction of the rest volume.
const MAX_VOLUME_ERROR: f32 = 0.2;
// The fraction of its rate of stretching that a link damps in a step.
const LINK_DAMPING: f32 = 0.3;
// A link under a load also damps this fraction of its ends' motion across it, or they would rattle.
const LOADED_DAMPING: f32 = 0.06;
// Particles that are close at rest must not push each other apart, so they touch at this fraction of their rest
// distance.
const TOUCHING_OVER_REST_DISTANCE: f32 = 0.7;

var<private> friction: f32;

// Column 0 has the contact's correction. The other columns are not used.
fn neighbor_terms(slot: u32, state: ParticleState, other_slot: u32) -> NeighborTerms {
    let other = states_motion(other_slot);
    let separation = separation_of(state.place.position - states_place_position(other_slot), other_slot == slot);
    let rest_distance = distance(fabric_vertices_rest(slot), fabric_vertices_rest(other_slot));
    let touching_distance = min(TOUCHING_OVER_REST_DISTANCE * (rest_distance / own.spacing), 1.0);
    let push = NORMAL_RELAXATION * own.spacing * max(touching_distance - separation.distance, 0.0);
    let travel = own.step * (state.motion.velocity - other.velocity);
    let correction = separation.normal * push + friction_correction(travel, separation.normal, friction * push);
    return NeighborTerms(vec4(correction * (2.0 * mass_share(state.motion, other)), 0.0), vec4(0.0), vec4(0.0));
}

// The correction that one link asks of a particle, times the particle's mass. `FabricLink::response` is for particles
// of the mass `plain_mass`, which a load can raise.
fn link_correction(state: ParticleState, link: FabricLink, plain_mass: f32) -> vec3f {
    let other = states_motion(own.first_slot + link.other);
    let offset = states_place_position(own.first_slot + link.other) - state.place.position;
    let direction = direction_or(offset, vec3(0.0));
    let stretching = own.step * dot(other.velocity - state.motion.velocity, direction);
    let error = length(offset) - link.length + LINK_DAMPING * stretching;
    let response = link.response * 0.5 * (plain_mass / abs(state.motion.mass) + plain_mass / abs(other.mass));
    // A link keeps no accumulated multiplier, so a compliant one has given all its force after a step's first
    // iteration.
    let weight = f32(begins_step() || link.compliance == 0.0);
    let along = direction * (error * weight / (response + link.compliance / (own.step * own.step)));
    let masses = abs(vec2(state.motion.mass, other.mass));
    let damped_mass = min(masses.x, masses.y) * (1.0 - plain_mass / max(masses.x, masses.y));
    let shearing = own.step * (other.velocity - state.motion.velocity) - direction * stretching;
    return along + shearing * (LOADED_DAMPING * damped_mass);
}

// The correction that restores a soft body's volume. `particles/fabric/normals` has summed V / V0 and
// |g|^2 (spacing / V0)^2, where V0 is the rest volume.
fn volume_correction(state: ParticleState, rest_volume: f32) -> vec3f {
    let totals = particle_pushes[own.first_slot];
    let sums = vec2f(vec2(totals.volume, totals.slope)) / f32(VOLUME_UNIT);
    let relative_error = clamp(1.0 - sums.x, -MAX_VOLUME_ERROR, MAX_VOLUME_ERROR);
    // Both of these have a factor of the squared spacing, which cancels.
    let error = relative_error * rest_volume * own.spacing * own.spacing;
    let squared_gradients = max(sums.y * rest_volume * rest_volume, TINY);
    return state.extra.xyz * (state.extra.w * VOLUME_RELAXATION * error / squared_gradients);
}

fn run_particle(slot: u32) {
    if own.kind != MATTER_FABRIC {
        return;
    }
    let state = states_at(slot);
    let first_strand = sets_first_strand(own_set);
    let strand_count = sets_strands(own_set);
    let first_bend = fabric_vertices_first_bend(slot);
    let plain_mass = sets_lightest(own_set);
    let can_tear = sets_tear_strain(own_set) > 0.0;
    let end = select(fabric_vertices_first_corner(slot), first_bend, is_frayed(slot));
    var from_links = vec3(0.0);
    for (var strand = fabric_vertices_first_link(slot); strand < end; strand++) {
        let link = strands[first_strand + strand];
        let bit = select(strand, strand_count + link.other, strand >= first_bend);
        if !(can_tear && is_torn(own_set, bit)) {
            from_links += link_correction(state, link, plain_mass);
        }
    }

    var correction = from_links / abs(state.motion.mass);
    if sets_volume(own_set) > 0.0 {
        correction += volume_correction(state, sets_volume(own_set)) * (plain_mass / abs(state.motion.mass));
    }
    if has(own.flags, SET_SEARCHED) {
        friction = sets_friction(own_set);
        correction += sum_over_neighbors(slot, state)[0].xyz;
    }
    set_notes_correction(slot, ParticleCorrection(correction, SETTLED));
}
