// One iteration of one step of a set. A partner file gives the matter's own `urge_of` and `lift_off_wall`.
// Walls have the last word. What moves a particle changes its velocity alike, and a wall's body by the opposite.
#import common/counts
#import particles/carrier
#import particles/set_params
#import particles/state
#import particles/contact_planes
#import constraint/velocity_sums

#buffer read_write coupling_impulses: array<CouplingImpulse>

struct Urge {
    shift: vec3f,
    // In a crowd that began with particles put down on each other, or next to one. It then gains little speed.
    is_crowded: bool,
    is_beside_crowd: bool,
}

// One in the first iteration of a step, for forces that are not constraints.
fn once() -> f32 {
    return f32(has(launch.index, STEP_BEGINS));
}

fn load_of(body: u32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return f32(atomicLoad(&coupling_impulses[body].load)) / f32(LOAD_UNIT) * f32(has(set_params.flags, SET_PUSHES));
}

// The part of a correction that a particle makes, since the body gives way too, to all that lean on it.
fn yielding_of(body: u32) -> f32 {
    return 1.0 / (1.0 + load_of(body));
}

// `impulse` is what the particle got.
fn recoil(body: u32, point: vec3f, impulse: vec3f) {
    if load_of(body) > 0.0 && any(impulse != vec3(0.0)) && is_finite(impulse) {
        let linear = linear_response(inertias_at(body)) * impulse;
        let angular = angular_response(inertias_at(body)) * cross(point - center_of(body), impulse);
        for (var axis = 0u; axis < 3u; axis++) {
            add_to_sum(body, axis, -linear[axis]);
            add_to_sum(body, 3u + axis, -angular[axis]);
        }
    }
}

fn shift_by_wall(wall: ContactPlane, theirs: vec3f, yielding: f32, place: Place, pace: ParticleVelocity, shift: vec3f) -> vec3f {
    let normal = normal_of(wall);
    let height = height_over(wall, place.position) - dot(theirs, normal) * set_params.elapsed;
    let push = max(radius() - height - dot(shift, normal), lift_off_wall(place, pace, height));
    let slip = set_params.step * (pace.velocity - theirs) + shift;
    let across = dot(slip, normal);
    return (normal * push - clamp_length(slip - normal * across, wall.friction * push)) * yielding;
}

// The velocity that a particle gets beyond being stopped, where it was `moved` by a wall.
fn bounce_off(wall: ContactPlane, theirs: vec3f, yielding: f32, pace: ParticleVelocity, moved: vec3f) -> vec3f {
    let normal = normal_of(wall);
    let approach = dot(theirs - pace.velocity, normal);
    let is_hit = set_params.restitution > 0.0 && approach > tick.bounce_speed && any(moved != vec3(0.0));
    let wanted = (1.0 + set_params.restitution) * approach * yielding;
    return normal * (f32(is_hit) * max(wanted - dot(moved, normal) / set_params.step, 0.0));
}

fn run(slot: u32) {
    let place = places_at(slot);
    let pace = particle_velocities_at(slot);
    let urge = urge_of(slot, place, pace);
    let mass = abs(pace.mass);
    var shift = urge.shift;
    if urge.is_crowded || urge.is_beside_crowd {
        let most = max(length(pace.velocity), tick.push_speed / 3.0);
        shift = set_params.step * (clamp_length(pace.velocity + shift / set_params.step, most) - pace.velocity);
    }

    var rebound = vec3(0.0);
    for (var i = 0u; i < CONTACT_PLANES && contact_planes_at(CONTACT_PLANES * slot + i).offset > -FAR; i++) {
        let wall = contact_planes_at(CONTACT_PLANES * slot + i);
        var theirs = vec3(0.0);
        if wall.body != NONE {
            theirs = velocity_at(wall.body, place.position);
        }
        let yielding = yielding_of(wall.body);
        let moved = shift_by_wall(wall, theirs, yielding, place, pace, shift);
        let bounce = bounce_off(wall, theirs, yielding, pace, moved);
        recoil(wall.body, place.position, mass * (moved / set_params.step + bounce));
        shift += moved;
        rebound += bounce;
    }
    let after = ParticleVelocity(pace.velocity + shift / set_params.step + rebound, select(mass, -mass, urge.is_crowded));
    hand_on(slot, place.position + shift, after, f32(has(launch.index, STEP_GOES_ON)));
}
