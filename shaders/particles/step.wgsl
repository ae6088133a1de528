// One invocation per particle. Runs one Jacobi iteration of one position-based step (Macklin and others 2019).
//
// Reads the working state of the particle and its neighbours, its contact planes and their bodies. Writes its next
// working state, and adds the reactions to the bodies' fixed-point sums.
//
// The host joins this file to that of the set's matter: `particles/fluid`, `particles/grains`, `particles/fabric` or
// `particles/debris`. That file defines `own_correction`, for the constraints between particles, and `plane_repulsion`.
// The contact planes come after those, so that no particle is left inside a shape. For each plane,
//   C = n . x - offset - t n . u - radius >= 0
//   friction correction = -slip, no longer than mu times the normal correction
// where x is the corrected position, n the plane's normal, u the velocity of the plane's body at x, t the time since
// the substep began, and the slip is how far the particle slides along the plane in the step.
//
// A correction dx changes the particle's velocity by dx / h, for the step h. The plane's body gets the opposite
// impulse.
#import common/counts
#import constraint/velocity_sums
#import particles/body_state
#import particles/contact_planes
#import particles/for_each_particle
#import particles/state

#buffer read_write coupling_impulses: array<CouplingImpulse>

// The speed that unsettled particles may reach is the fastest push-out of bodies divided by this.
const UNSETTLED_SLOWDOWN: f32 = 3.0;

// What the constraints between particles do to one particle.
struct Correction {
    displacement: vec3f,
    // See `particles/state`. If either of these is true, the particle gains little speed.
    is_unsettled: bool,
    has_unsettled_neighbor: bool,
}

// One in the first iteration of a step and zero in the others. A force is weighted by this, so that it acts once in a
// step.
fn first_iteration_weight() -> f32 {
    return f32(has(launch.index, STEP_BEGINS));
}

// See `particles/coupling`. The load is zero for a body that this set does not push.
fn coupling_load(body: u32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return f32(atomicLoad(&coupling_impulses[body].load)) / f32(LOAD_UNIT) * f32(has(set_params.flags, SET_PUSHES));
}

// The fraction of a correction that the particle makes. The body makes the rest, as it gives way to all its particles.
fn particle_share(body: u32) -> f32 {
    return 1.0 / (1.0 + coupling_load(body));
}

// Gives a body the opposite of the `impulse` that a particle got at a point.
fn react_on_body(body: u32, point: vec3f, impulse: vec3f) {
    if coupling_load(body) > 0.0 && any(impulse != vec3(0.0)) && is_finite(impulse) {
        let linear = linear_response(start_states_inertia(body)) * impulse;
        let angular = angular_response(start_states_inertia(body)) * cross(point - center_of_mass(body), impulse);
        for (var axis = 0u; axis < 3u; axis++) {
            add_to_sum(body, axis, -linear[axis]);
            add_to_sum(body, ANGULAR_SUMS + axis, -angular[axis]);
        }
    }
}

// What one contact plane adds to the `correction` so far. `share` is the `particle_share` of the plane's body.
fn plane_correction(
    plane: ContactPlane,
    plane_velocity: vec3f,
    share: f32,
    predicted: ParticlePosition,
    motion: ParticleVelocity,
    correction: vec3f,
) -> vec3f {
    let normal = plane_normal(plane);
    let height = height_over_plane(plane, predicted.position) - dot(plane_velocity, normal) * set_params.elapsed;
    let depth = particle_radius() - height - dot(correction, normal);
    let push = max(depth, plane_repulsion(predicted, motion, height));
    let travel = set_params.step * (motion.velocity - plane_velocity) + correction;
    let slip = travel - normal * dot(travel, normal);
    return (normal * push - clamp_length(slip, plane.friction * push)) * share;
}

// The velocity that restitution adds, beyond what the plane's `correction` has given the particle already. In all, the
// normal velocity is to change by (1 + restitution) times the speed of approach.
fn plane_rebound(
    plane: ContactPlane,
    plane_velocity: vec3f,
    share: f32,
    motion: ParticleVelocity,
    correction: vec3f,
) -> vec3f {
    let normal = plane_normal(plane);
    let approach_speed = dot(plane_velocity - motion.velocity, normal);
    let is_hit = set_params.restitution > 0.0 && approach_speed > tick.bounce_speed && any(correction != vec3(0.0));
    let full_change = (1.0 + set_params.restitution) * approach_speed * share;
    return normal * (f32(is_hit) * max(full_change - dot(correction, normal) / set_params.step, 0.0));
}

fn run(slot: u32) {
    let predicted = places_at(slot);
    let motion = particle_velocities_at(slot);
    let own = own_correction(slot, predicted, motion);
    let mass = abs(motion.mass);
    var correction = own.displacement;
    if own.is_unsettled || own.has_unsettled_neighbor {
        let max_speed = max(length(motion.velocity), tick.push_speed / UNSETTLED_SLOWDOWN);
        let capped_velocity = clamp_length(motion.velocity + correction / set_params.step, max_speed);
        correction = set_params.step * (capped_velocity - motion.velocity);
    }

    var total_rebound = vec3(0.0);
    for (var i = 0u; i < CONTACT_PLANES && contact_plane_of(slot, i).offset > -FAR; i++) {
        let plane = contact_plane_of(slot, i);
        var plane_velocity = vec3(0.0);
        if plane.body != NONE {
            plane_velocity = body_velocity_at(plane.body, predicted.position);
        }
        let share = particle_share(plane.body);
        let from_plane = plane_correction(plane, plane_velocity, share, predicted, motion, correction);
        let rebound = plane_rebound(plane, plane_velocity, share, motion, from_plane);
        react_on_body(plane.body, predicted.position, mass * (from_plane / set_params.step + rebound));
        correction += from_plane;
        total_rebound += rebound;
    }

    let velocity = motion.velocity + correction / set_params.step + total_rebound;
    let signed_mass = select(mass, -mass, own.is_unsettled);
    let steps_to_predict = f32(has(launch.index, STEP_CONTINUES));
    store_state(slot, predicted.position + correction, ParticleVelocity(velocity, signed_mass), steps_to_predict);
}
