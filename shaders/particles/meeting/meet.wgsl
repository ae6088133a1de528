// One invocation per particle that makes this pass, after the pressure of fluids. Works out what passes between the
// particle and all that it has listed of other sets. An impulse here is multiplied by the step, so it moves a particle
// by itself over the particle's mass.
//
// A fluid pushes whatever adds to its density, by its pressure times the gradient of that density, and drags on it.
// Solid particles and triangles also make a contact with friction, solved with mass splitting.
//
// Reads the particle's lists and the working state. Writes to the sums of `particles/pushes` of both sides.
#import common/counts
#import particles/for_each_awake
#import particles/meeting/lists

// The fraction of an overlap or of a slip that a contact takes out. The contacts within each set act at the same time.
const MEETING_RELAXATION: f32 = 0.6;
// A triangle takes out this fraction of an overlap beyond the approach. That damps its contact so that nothing bounces.
const TRIANGLE_RECOVERY: f32 = 0.1;
// Pressure accelerates a light particle by at most this multiple of what it does the fluid, which keeps it stable.
const MAX_BUOYANCY: f32 = 2.0;
// Half the drag coefficient of a particle, and the most of a relative velocity that one pair's drag takes out.
const DRAG: f32 = 0.3;
const MAX_DRAG: f32 = 0.1;
// An overlap of up to this many spacings is a load, and not a sign that the two were put down on each other.
const LOADED_OVERLAP: f32 = 0.05;

// The impulse of a contact whose sides have this `response` together, and move past each other by `travel` in a step.
fn contact_impulse(normal: vec3f, depth: f32, repulsion: f32, travel: vec3f, response: f32, friction: f32) -> vec3f {
    // Particles that were put down on each other part at the push-out speed at most.
    let approach = -dot(travel, normal);
    let most = approach + max(tick.push_speed * own.step, LOADED_OVERLAP * own.spacing);
    let push = max(MEETING_RELAXATION * min(depth, most), repulsion);
    let slip = MEETING_RELAXATION * (travel + normal * approach);
    return (normal * push - clamp_length(slip, friction * push)) / response;
}

// The impulse that a fluid's pressure gives for a unit slope of its density, per spacing. `density_ratio` is the
// density of what it pushes over its own.
fn pressure_impulse(index: u32, state: ParticleState, density_ratio: f32) -> f32 {
    let share = min(MAX_BUOYANCY * density_ratio, 1.0);
    return abs(state.extra.w) * sets_head_spacing(index) * sets_lightest(index) * share;
}

// What fluids on either side give this set's particle.
fn fluid_impulse(meeting: Meeting, state: ParticleState, other: ParticleState, travel: vec3f) -> vec3f {
    let density = meeting_density(meeting);
    let masses = abs(vec2(state.motion.mass, other.motion.mass));
    // This is the mass that the other's matter would have in this particle's volume.
    let other_mass_here = masses.y * volume_ratio(meeting);
    var push = 0.0;
    var dragged_mass = 0.0;
    if own.kind == MATTER_FLUID {
        push += pressure_impulse(own_set, state, other_mass_here / masses.x) * own.spacing / meeting.other.spacing;
        dragged_mass = masses.x * own.spacing / meeting.other.spacing;
    }
    if meeting.other.kind == MATTER_FLUID {
        push += pressure_impulse(meeting.other_set, other, masses.x / other_mass_here) * volume_ratio(meeting);
        dragged_mass = other_mass_here;
    }
    let drag = DRAG * dragged_mass * density.value * length(travel) / own.spacing;
    let most_drag = MAX_DRAG * min(masses.x, other_mass_here);
    return meeting.normal * (push * density.slope) - travel * (min(drag, most_drag) * f32(begins_step()));
}

fn note_lift(slot: u32, head: SetHead, spacings: vec3f) {
    let lift = -dot(spacings, direction_or(sets_gravity(own_set), vec3(0.0)));
    if head.kind != MATTER_FLUID && lift != 0.0 {
        atomicAdd(&particle_pushes[slot].lift, push_units(lift));
    }
}

fn press_fabric(slot: u32, head: SetHead, pressing: f32) {
    if head.kind == MATTER_FABRIC {
        press_particle(slot, pressing / head.spacing);
    }
}

// Returns the impulse on this set's particle, and gives the other the opposite.
fn meet_particle(slot: u32, state: ParticleState, other_slot: u32) -> vec3f {
    let meeting = meeting_with(state.place.position, other_slot);
    let other = states_at(other_slot);
    let masses = abs(vec2(state.motion.mass, other.motion.mass));
    let travel = own.step * (state.motion.velocity - other.motion.velocity);
    var impulse = vec3(0.0);
    if meeting.other.kind != MATTER_FLUID {
        let depth = 0.5 * (own.spacing + meeting.other.spacing) - meeting.distance;
        let response = mass_splits(slot) / masses.x + mass_splits(other_slot) / masses.y;
        let friction = sqrt(sets_friction(own_set) * sets_friction(meeting.other_set));
        impulse = contact_impulse(meeting.normal, depth, 0.0, travel, response, friction);
        press_fabric(slot, own, overlap_pressing(depth, 0.0));
        press_fabric(other_slot, meeting.other, overlap_pressing(depth, 0.0));
    }
    let to_other_spacings = -1.0 / (masses.y * meeting.other.spacing);
    if own.kind == MATTER_FLUID || meeting.other.kind == MATTER_FLUID {
        impulse += fluid_impulse(meeting, state, other, travel);
        note_lift(slot, own, impulse / (masses.x * own.spacing));
        note_lift(other_slot, meeting.other, impulse * to_other_spacings);
    }
    push_particle(other_slot, impulse * to_other_spacings);
    return impulse;
}

fn meet_triangle(slot: u32, state: ParticleState, index: u32) -> vec3f {
    let met = met_triangles_at(MET_TRIANGLES * slot + index);
    let point = triangle_point(met.corners, met.weights);
    let height = height_over_fabric(met, point, state.place.position);
    let mass = abs(state.motion.mass);
    var repulsion = 0.0;
    if own.kind == MATTER_FLUID {
        let slope = plane_density(height / own.spacing).slope * wall_share(slot, index);
        repulsion = pressure_impulse(own_set, state, 1.0) * slope / mass;
    }
    let normal = unpack_plane_normal(met.normal);
    let travel = own.step * (state.motion.velocity - point.velocity);
    let depth = particle_radius() - height;
    let impulse = contact_impulse(
        normal,
        min(depth, TRIANGLE_RECOVERY * depth - dot(travel, normal)),
        repulsion,
        travel,
        mass_splits(slot) / mass + point.response,
        sqrt(sets_friction(own_set) * sets_friction(met.set_index)),
    );
    let fabric = sets_head(met.set_index);
    let to_spacings = -point.corner_responses / fabric.spacing;
    let pressing = overlap_pressing(depth, -dot(travel, normal));
    press_fabric(slot, own, pressing);
    for (var corner = 0u; corner < 3u; corner++) {
        push_particle(met.corners[corner], impulse * to_spacings[corner]);
        press_fabric(met.corners[corner], fabric, pressing * met.weights[corner]);
    }
    return impulse;
}

fn run_particle(slot: u32) {
    let state = states_at(slot);
    var impulse = vec3(0.0);
    for (var i = 0u; i < MAX_MEETINGS && met_particle(slot, i) != NONE; i++) {
        impulse += meet_particle(slot, state, met_particle(slot, i));
    }
    for (var i = 0u; i < MET_TRIANGLES && met_triangles_set_index(MET_TRIANGLES * slot + i) != NONE; i++) {
        impulse += meet_triangle(slot, state, i);
    }
    push_particle(slot, impulse / (abs(state.motion.mass) * own.spacing));
}
