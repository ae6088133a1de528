// A contact between a shape and a point that stands for some particles, and what it does to the shape's body.
//
//   C = n . x - offset - t n . u - radius >= 0
//   friction correction = -slip, no longer than mu times the normal correction
//
// Here x is the corrected position, n the plane's normal, u the velocity of the plane's body at x, t the time since the
// substep began, and the slip is how far the point slides along the plane in the step. A correction dx changes the
// point's velocity by dx / h, for the step h. The plane's body gets the opposite impulse.
#import constraint/velocity_sums
#import particles/body_state
#import particles/contact_planes

#buffer read_write coupling_impulses: array<CouplingImpulse>

// A plane as it is in this pass.
struct MovingPlane {
    normal: vec3f,
    // The predicted position's height over it.
    height: f32,
    velocity: vec3f,
    friction: f32,
    // The `coupling_load` of its body.
    load: f32,
}

// See `particles/coupling`. The load is zero for a body that this set does not push, and negated for one that
// sleeps.
fn coupling_load(body: u32) -> f32 {
    if body == NONE || !has(own.flags, SET_PUSHES) {
        return 0.0;
    }
    let units = f32(atomicLoad(&coupling_impulses[body].load)) - f32(atomicLoad(&coupling_impulses[body].still_load));
    return units / f32(LOAD_UNIT * LOAD_STEP);
}

// The fraction of a correction that the particle makes. The body makes the rest, as it gives way to all its particles.
fn particle_share(load: f32) -> f32 {
    return 1.0 / (1.0 + abs(load));
}

fn moving_plane(plane: ContactPlane, predicted: vec3f) -> MovingPlane {
    let normal = plane_normal(plane);
    var velocity = vec3(0.0);
    if plane.body != NONE {
        velocity = body_velocity_at(plane.body, predicted);
    }
    let height = dot(normal, predicted) - plane.offset - dot(velocity, normal) * elapsed_time();
    return MovingPlane(normal, height, velocity, plane.friction, coupling_load(plane.body));
}

// What a plane adds to the `correction` so far of a point with this velocity. It pushes by at least `repulsion`.
fn plane_correction(plane: MovingPlane, velocity: vec3f, correction: vec3f, repulsion: f32) -> vec3f {
    let push = max(particle_radius() - plane.height - dot(correction, plane.normal), repulsion);
    let travel = own.step * (velocity - plane.velocity) + correction;
    let slip = travel - plane.normal * dot(travel, plane.normal);
    return (plane.normal * push - clamp_length(slip, plane.friction * push)) * particle_share(plane.load);
}

// Gives a body with a coupling `load` the opposite of the `impulse` that a particle got at a point.
fn react_on_body(body: u32, load: f32, point: vec3f, impulse: vec3f) {
    if load > 0.0 && any(impulse != vec3(0.0)) && is_finite(impulse) {
        let inertia = start_states_inertia(body);
        let linear = linear_response(inertia) * impulse;
        let angular = angular_response(inertia) * cross(point - center_of_mass(body), impulse);
        for (var axis = 0u; axis < 3u; axis++) {
            add_to_sum(body, axis, -linear[axis]);
            add_to_sum(body, ANGULAR_SUMS + axis, -angular[axis]);
        }
        for (var axis = 0u; axis < 3u && FLUID && has(own.flags, SET_BUOYS); axis++) {
            let units = round(clamp(-linear[axis], -1.0, 1.0) * f32(PUSH_UNIT));
            atomicAdd(&coupling_impulses[body].from_fluids[axis], bitcast<u32>(i32(units)));
        }
    }
}
