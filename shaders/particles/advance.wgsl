// One invocation per particle that makes this pass. Ends one Jacobi iteration of one position-based step (Macklin and
// others 2019). It adds up the corrections that the pass has worked out, holds the particle to its pins, and then to
// its contact planes, so that no particle is left inside a shape.
//
// Reads the working state of the particle and of a fluid's neighbours, its planes, its pins and their bodies. Writes
// its next working state, and adds the reactions to the bodies' fixed-point sums.
#import common/counts
#import particles/fabric/loading
#import particles/fabric/tethers
#import particles/fluid/force
#import particles/for_each_awake
#import particles/meeting/totals
#import particles/prediction
#import particles/reactions

#column read_write notes: ParticleNotes

// The speed that unsettled particles may reach is the fastest push-out of bodies divided by this.
const UNSETTLED_SLOWDOWN: f32 = 3.0;

// What the contact planes do to a particle.
struct PlaneResponse {
    correction: vec3f,
    rebound: vec3f,
    // How far the planes of the bodies that load a fabric have moved the particle.
    pressing: vec3f,
}

// The velocity that restitution adds, beyond what the plane's `correction` has given the particle already. In all, the
// normal velocity is to change by (1 + restitution) times the speed of approach.
fn plane_rebound(plane: MovingPlane, velocity: vec3f, correction: vec3f) -> vec3f {
    let restitution = sets_restitution(own_set);
    let approach_speed = dot(plane.velocity - velocity, plane.normal);
    let is_hit = restitution > 0.0 && approach_speed > tick.bounce_speed && any(correction != vec3(0.0));
    let full_change = (1.0 + restitution) * approach_speed * particle_share(plane.load);
    return plane.normal * (f32(is_hit) * max(full_change - dot(correction, plane.normal) / own.step, 0.0));
}

fn respond_to_planes(slot: u32, state: ParticleState, correction: vec3f) -> PlaneResponse {
    var response = PlaneResponse(correction, vec3(0.0), vec3(0.0));
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let stored = contact_plane_of(slot, i);
        if !is_plane(stored) {
            break;
        }
        let plane = moving_plane(stored, state.place.position);
        var repulsion = 0.0;
        if FLUID && own.kind == MATTER_FLUID {
            repulsion = plane_repulsion(state, plane.height);
        }
        let from_plane = plane_correction(plane, state.motion.velocity, response.correction, repulsion);
        let rebound = plane_rebound(plane, state.motion.velocity, from_plane);
        let impulse = abs(state.motion.mass) * (from_plane / own.step + rebound);
        react_on_body(stored.body, plane.load, state.place.position, impulse);
        response.correction += from_plane;
        response.rebound += rebound;
        if FABRIC && own.kind == MATTER_FABRIC && plane.load != 0.0 && !is_held_by(slot, stored.body) {
            response.pressing += from_plane;
        }
    }
    return response;
}

// The correction that the constraints between particles ask for.
fn own_correction(slot: u32, state: ParticleState, pushes: Pushes) -> ParticleCorrection {
    var correction = ParticleCorrection();
    if FLUID && own.kind == MATTER_FLUID {
        correction = fluid_correction(slot, state);
    } else if (!FLUID || MEETS) && own.kind != MATTER_DEBRIS {
        correction = notes_correction(slot);
    }
    correction.displacement += pushes.displacement;
    if correction.unrest != SETTLED {
        let velocity = state.motion.velocity;
        let max_speed = max(length(velocity), tick.push_speed / UNSETTLED_SLOWDOWN);
        let capped_velocity = clamp_length(velocity + correction.displacement / own.step, max_speed);
        correction.displacement = own.step * (capped_velocity - velocity);
    }
    return correction;
}

// Stores the true position. A particle that is not finite stays where it was, and stops.
fn end_substep(slot: u32, position: vec3f, motion: ParticleVelocity) {
    let start = notes_start(slot);
    let is_valid = is_finite(position) && is_finite(motion.velocity);
    // A particle may not go further than it has searched for shapes. Both ends of its path are outside every contact
    // plane that it found, so the shortened path ends outside them too.
    let max_travel = start.reach - 0.5 * particle_radius();
    let travel = select(vec3(0.0), clamp_length(position - start.position, max_travel), is_valid);
    let ended = ParticleVelocity(select(vec3(0.0), motion.velocity, is_valid), motion.mass);
    var ledger = notes_ledger(slot);
    ledger.clearance -= length(travel);
    ledger.mass = abs(ended.mass);
    set_notes_ledger(slot, ledger);
    store_state(slot, start.position + travel, ended, 0.0);
}

fn run_particle(slot: u32) {
    let state = states_at(slot);
    var pushes = Pushes();
    if FABRIC {
        pushes = take_pushes(slot, state);
    }
    let inner = own_correction(slot, state, pushes);
    var correction = inner.displacement;
    if FABRIC && has(own.flags, SET_PINNED) {
        correction = held_by_pins(slot, state, state.place.position + correction) - state.place.position;
    }
    let response = respond_to_planes(slot, state, correction);

    let position = state.place.position + response.correction;
    let velocity = state.motion.velocity + response.correction / own.step + response.rebound;
    let mass = abs(state.motion.mass);
    var motion = ParticleVelocity(velocity, select(mass, -mass, inner.unrest == UNSETTLED));
    let pressed = pushes.pressing + length(response.pressing);
    if FABRIC && own.kind == MATTER_FABRIC && (pressed > 0.0 || mass > sets_lightest(own_set)) {
        motion = with_loaded_mass(slot, motion, pushes.displacement + response.pressing, pressed);
    }
    let ends_step = (launch.index + 1u) % own.iterations == 0u;
    if (!FLUID || MEETS) && own.kind == MATTER_GRAINS && ends_step {
        // This is the shear displacement of `particles/grains`.
        let sheared = clamp_length(state.extra.xyz + own.step * velocity, MAX_SHEAR * own.spacing);
        set_states_extra(slot, vec4(select(vec3(0.0), sheared, is_finite(sheared)), 0.0));
    }
    if launch.index + 1u == own.passes {
        end_substep(slot, position, motion);
    } else {
        store_state(slot, position, motion, f32(ends_step));
    }
}
