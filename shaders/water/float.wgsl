// One invocation per active body. Turns what its shapes have measured into lift and drag.
//
//   lift   -g rho V, at the centre of the submerged volume V
//   drag   -m (linear_drag V / V0 + damping at the waterline) v  -  rho Cd V^(2/3) |v| v / 2
//
// Here v is the velocity relative to the water, and V0 the body's whole volume. The drag is implicit, so it cannot
// carry a body past the water's own speed.
//
// Reads the boxes, the body, its motion and its dynamics, and takes its immersion. Writes its load, and what
// `water/finish` needs.
#import common/counts
#import common/for_each
#import common/inertia
#import water/boxes
#import water/immersion

#column read listed_bodies: u32
#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics
#column read_write loads: Load

// A bobbing body makes waves, which take away its energy. This is the ratio to critical damping that they give it.
const WATERLINE_DAMPING: f32 = 0.15;
// However light a body is, the water that has to make way holds its acceleration to about this multiple of gravity.
const RISING_GRAVITIES: f32 = 3.0;
// The drag of turning acts at this fraction of the body's reach.
const TURNING_LEVER: f32 = 0.5;

// The sums of an `Immersion`, in metres.
struct Submerged {
    displacement: f32,
    moment: vec3f,
    waterplane: f32,
    volume: f32,
    whole_volume: f32,
}

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn take_submerged(slot: u32, reach: f32) -> Submerged {
    let unit = unit_volume(reach);
    let moment = vec3(
        from_fixed(atomicExchange(&immersions[slot].moment[0], 0u)),
        from_fixed(atomicExchange(&immersions[slot].moment[1], 0u)),
        from_fixed(atomicExchange(&immersions[slot].moment[2], 0u)),
    );
    return Submerged(
        from_fixed(atomicExchange(&immersions[slot].displacement, 0u)) * unit,
        moment * (unit * reach),
        from_fixed(atomicExchange(&immersions[slot].waterplane, 0u)) * unit / reach,
        from_fixed(atomicExchange(&immersions[slot].submerged, 0u)) * unit,
        from_fixed(atomicLoad(&immersions[slot].volume)) * unit,
    );
}

// The torque that slows a spin at this rate.
fn turning_drag(body: Body, properties: Dynamics, spin: vec3f, rates: vec3f) -> vec3f {
    let axes = compose(body.rotation, properties.principal_axes);
    let inverses = properties.inverse_moments;
    let moments = select(vec3(0.0), 1.0 / max(inverses, vec3(TINY)), inverses > vec3(0.0));
    return -rotate(axes, moments * rotate(conjugate(axes), spin) * rates / (1.0 + rates * tick.dt));
}

fn float_body(slot: u32, body: Body, water: WaterBox, submerged: Submerged) {
    let properties = dynamics_at(slot);
    let gravity = length(water.gravity);
    let up = direction_or(-water.gravity, vec3(0.0));
    // The lift stays the same through a tick, so it is weakened for a body that would bob faster than ticks can follow.
    let bobbing_squared = water.greatest_density * gravity * submerged.waterplane * properties.inverse_mass;
    let weight_per_volume = water.greatest_density * gravity / max(bobbing_squared * tick.dt * tick.dt, 1.0);
    let lift = weight_per_volume * submerged.displacement;
    let lift_torque = cross(submerged.moment, up) * weight_per_volume;

    let centroid = submerged.moment / max(submerged.displacement, TINY);
    let flow = flow_at(water, center_in_water(water, body) + rotate(conjugate(water.rotation), centroid));
    let velocity = motions_linear(slot) - flow;
    let spin = motions_angular(slot);
    let rate = water.linear_drag * min(submerged.volume / max(submerged.whole_volume, TINY), 1.0);
    // A lift that is found as the tick starts lags by about half a tick, which would feed the bobbing. The first term
    // makes up for that. With drag it does so twice over, since a body also enters the water up to a tick late.
    let has_drag = min(water.linear_drag, 1.0);
    let lag = tick.dt * mix(0.5 - 0.5 / f32(tick.substeps), 1.0, has_drag);
    let bobbing_rate = lag * bobbing_squared + 2.0 * WATERLINE_DAMPING * has_drag * sqrt(bobbing_squared);
    let area = pow(max(submerged.volume, TINY), select(2.0 / 3.0, 0.5, is_planar()));
    let quadratic = 0.5 * water.density * water.drag_coefficient * area;

    let level_rate = rate + quadratic * length(velocity) * properties.inverse_mass;
    let rates = vec2(level_rate, level_rate + bobbing_rate);
    let rising = dot(velocity, up);
    let braking = mat2x3(velocity - up * rising, up * rising) * (rates / (1.0 + rates * tick.dt));
    let lever = TURNING_LEVER * properties.reach;
    let turning_quadratic = quadratic * lever * lever * lever * length(spin);
    let turning_rates = rate + bobbing_rate + turning_quadratic * properties.inverse_moments;
    let force = up * lift - braking / properties.inverse_mass;
    let torque = lift_torque + turning_drag(body, properties, spin, turning_rates);
    if is_finite(force) && is_finite(torque) {
        set_loads_force(slot, loads_force(slot) + force);
        set_loads_torque(slot, loads_torque(slot) + torque);
    }

    // See `water/finish`.
    let depth = min(submerged.volume / max(submerged.waterplane, TINY), 2.0 * properties.reach);
    let gain = max(lift * properties.inverse_mass - RISING_GRAVITIES * gravity, 0.0) * tick.dt;
    immersions[slot].gain = up * gain;
    immersions[slot].top_speed = dot(flow, up) + max(rising, sqrt(2.0 * RISING_GRAVITIES * gravity * depth));
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    let found = atomicExchange(&immersions[slot].water, 0u);
    immersions[slot].field = NONE;
    immersions[slot].identity = 1u;
    immersions[slot].gain = vec3(0.0);
    if found > 0u {
        let water = waters[found - 1u];
        let submerged = take_submerged(slot, dynamics_reach(slot));
        immersions[slot].field = water.field;
        immersions[slot].identity = water.identity;
        if is_pushable(body.flags) {
            float_body(slot, body, water, submerged);
        }
    }
    atomicStore(&immersions[slot].volume, 0u);
}
