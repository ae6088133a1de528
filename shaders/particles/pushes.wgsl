// Sums of what hinges, triangles and other sets do to a particle in one pass. Each of those is worked out once, for all
// the particles that it joins, so the impulses balance. The sums are in fixed point, so their order does not matter.
// `particles/meeting/totals` takes them.
#import particles/state

#buffer read_write particle_pushes: array<PushSums>

// A term is clamped to this many spacings, so that the sum cannot overflow.
const MAX_PUSH: f32 = 2.0;

fn push_units(spacings: f32) -> u32 {
    return bitcast<u32>(i32(round(clamp(spacings, -MAX_PUSH, MAX_PUSH) * f32(PUSH_UNIT))));
}

// Moves a particle by so many of its own spacings.
fn push_particle(slot: u32, spacings: vec3f) {
    if any(spacings != vec3(0.0)) && is_finite(spacings) {
        for (var axis = 0u; axis < 3u; axis++) {
            atomicAdd(&particle_pushes[slot].displacement[axis], push_units(spacings[axis]));
        }
    }
}

// Notes that a load presses a fabric's particle by so many of its spacings: see `particles/fabric/loading`.
fn press_particle(slot: u32, spacings: f32) {
    if spacings > 0.0 {
        atomicAdd(&particle_pushes[slot].pressing, push_units(spacings));
    }
}

// An overlap counts as pressing a fabric by this fraction of itself. The push is too diluted by mass splitting to tell.
const PRESSING_OVER_DEPTH: f32 = 0.15;
// The overlap is that of this many steps ahead, since a fabric that stiffened late would throw its load back.
const PRESSING_LEAD: f32 = 10.0;

// `approach` is how much the overlap grows in a step.
fn overlap_pressing(depth: f32, approach: f32) -> f32 {
    return PRESSING_OVER_DEPTH * min(depth + PRESSING_LEAD * approach, 2.0 * depth);
}

// All of a particle's contacts are solved at once, so each has to count on only its part of the particle's mass.
fn count_contact(slot: u32) {
    atomicAdd(&particle_pushes[slot].contacts, 1u);
}

fn mass_splits(slot: u32) -> f32 {
    return f32(max(atomicLoad(&particle_pushes[slot].contacts), 1u));
}

// A point of a fabric's triangle.
struct TrianglePoint {
    position: vec3f,
    velocity: vec3f,
    // How far an impulse at the point moves each corner, per unit of impulse and of step.
    corner_responses: vec3f,
    // The same for the point itself, once each corner's mass has been split.
    response: f32,
}

fn triangle_point(corners: vec3u, weights: vec3f) -> TrianglePoint {
    var point = TrianglePoint();
    for (var i = 0u; i < 3u; i++) {
        let motion = states_motion(corners[i]);
        let corner_response = weights[i] / abs(motion.mass);
        point.position += weights[i] * states_place_position(corners[i]);
        point.velocity += weights[i] * motion.velocity;
        point.corner_responses = select(point.corner_responses, vec3(corner_response), component_mask(i).xyz);
        point.response += weights[i] * corner_response * mass_splits(corners[i]);
    }
    return point;
}
