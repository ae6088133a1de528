// One invocation per body that is coupled to particles, after their passes in a substep: see `particles/fluid/wetting`.
// `launch.mode` is one in a planar world.
//
// Reads and clears the body's wetting and the push that fluids have given it. Writes its velocity and its coupling
// impulse, with the correction added to both.
#import common/counts
#import common/for_each
#import common/inertia
#import particles/fluid/wetting

#column read coupled_bodies: u32
#column read dynamics: Dynamics
#column read start_states: StartState
#column read_write motions: Motion
#buffer read_write coupling_impulses: array<CouplingImpulse>

// The wet surface encloses the submerged volume only roughly. With at least the first of these fractions of it, the
// fluid is all round the body. With more than the second, a body of several shapes is hollow, as a boat is.
const SURROUNDED: f32 = 0.7;
const HOLLOW: f32 = 1.25;
// A box encloses more than these fractions if it is wet on more than one side, and on two.
const WET_ON_ONE_SIDE: f32 = 0.25;
const WET_ON_TWO_SIDES: f32 = 0.38;
// The correction is whole up to this fraction of the speed at which it has faded out.
const STILL_SPEED: f32 = 0.25;
// The drag of a slow current is under this fraction of the lift.
const SIDEWAYS_PUSH: f32 = 0.15;

fn item_count() -> u32 {
    return count(COUPLED_BODIES);
}

// What a still fluid can do to a body, as fractions of the weight of its `unit_volume`.
struct PushBounds {
    least_lift: f32,
    most_lift: f32,
    most_sideways: f32,
}

fn take_push_bounds(body: u32) -> PushBounds {
    let enclosed = from_fixed(atomicExchange(&wettings[body].enclosed, 0u));
    let least = from_fixed(atomicExchange(&wettings[body].submerged[0], 0u));
    let most = from_fixed(atomicExchange(&wettings[body].submerged[1], 0u));
    let is_convex = atomicExchange(&wettings[body].shapes, 0u) == 1u;
    let is_solid = is_convex || enclosed < HOLLOW * most;
    return PushBounds(
        // A body that holds fluid, or is wet on top alone, may be pressed down by any amount.
        select(-FAR, min(least, enclosed / SURROUNDED), enclosed > WET_ON_ONE_SIDE * least),
        select(FAR, most, is_solid),
        // A dam bears all the pressure. A crate against a wall does not, since a true fluid would get behind it.
        select(FAR, SIDEWAYS_PUSH * most, is_solid && enclosed > WET_ON_TWO_SIDES * most),
    );
}

fn take_push(body: u32) -> vec3f {
    return vec3(
        from_fixed(atomicExchange(&coupling_impulses[body].from_fluids[0], 0u)),
        from_fixed(atomicExchange(&coupling_impulses[body].from_fluids[1], 0u)),
        from_fixed(atomicExchange(&coupling_impulses[body].from_fluids[2], 0u)),
    );
}

fn run(item: u32) {
    let body = coupled_bodies_at(item);
    let push = take_push(body);
    let wet_particles = atomicExchange(&wettings[body].particles, 0u);
    if wet_particles == 0u {
        return;
    }
    let mean_speed = f32(atomicExchange(&wettings[body].speeds, 0u)) / (SPEED_UNIT * f32(wet_particles));
    let density = bitcast<f32>(atomicExchange(&wettings[body].density, 0u));
    atomicStore(&wettings[body].level, 0u);
    atomicStore(&wettings[body].spacing, 0u);

    let gravity = gravity_on_wet(body);
    let up = -normalize(gravity);
    let inertia = start_states_inertia(body);
    let displaced_mass = density * unit_volume(dynamics_reach(body), launch.mode == 1u);
    let unit_push = displaced_mass * length(gravity) * tick.substep * inertia.inverse_mass;
    let bounds = take_push_bounds(body);
    let lift = dot(push, up);
    let bounded_lift = clamp(lift, bounds.least_lift * unit_push, bounds.most_lift * unit_push);
    let bounded = up * bounded_lift + clamp_length(push - up * lift, bounds.most_sideways * unit_push);
    // The response has no part along an axis that is locked.
    let freedom = linear_response(inertia) * (1.0 / inertia.inverse_mass);
    let change = freedom * (bounded - push) * (1.0 - smoothstep(STILL_SPEED, 1.0, mean_speed));
    if is_finite(change) {
        set_motions_linear(body, motions_linear(body) + change);
        coupling_impulses[body].linear += change;
    }
}
