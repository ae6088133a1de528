// The rates at which a mechanism's rigid rows are aimed.
//
// The biased pass takes out within the substep what error the tick has made, and the relax pass, which comes after the
// bodies have moved, aims at no rate. That is the RATTLE integrator (Andersen 1983), which keeps the energy of a swing.
//
// An older error, such as the sag of a bridge that has only just been found overloaded, is taken out slowly. An exact
// solve would close all its gaps at once, and throw off whatever lies on it.
#import constraint/bodies
#import joints/caps
#import joints/equality_rows

// The fraction of a new error that a substep takes out.
const ERROR_FRACTION: f32 = 0.8;
// All the joints of a mechanism together may always close their errors at this fraction of the fastest recovery.
const CREEP_FRACTION: f32 = 0.02;
// Besides, each closes its own at this rate in 1/s, and at the second for each radian or each length of its levers.
const CLOSING_RATE: f32 = 4.0;
const CLOSING_RATE_OF_TEAR: f32 = 200.0;

// The rate that a row is aimed at, and the fraction of the full correction that this has: see `row_equations`.
struct Aim {
    rate: f32,
    leak: f32,
}

// What bounds the speed at which an error is taken out.
struct Closing {
    // The fastest recovery.
    top_speed: f32,
    // The length of the levers, or one for an angle.
    scale: f32,
    joint_count: u32,
}

// The fraction of the full correction that an error of this size gets, of which `old_error` is older than the tick.
fn corrected_fraction(closing: Closing, error: f32, old_error: f32) -> f32 {
    let creep = CREEP_FRACTION * closing.top_speed / f32(closing.joint_count);
    let rate = CLOSING_RATE + CLOSING_RATE_OF_TEAR * error / max(closing.scale, tick.slop);
    let for_new_error = max(error - old_error, 0.0) * (ERROR_FRACTION / tick.substep);
    let allowed = min(creep + rate * error + for_new_error, closing.top_speed);
    return f32(is_biased_pass()) * allowed / max(error * (ERROR_FRACTION / tick.substep), allowed);
}

// Within a substep an anchor moves in an arc, while a row's rate is that along the tangent. So half the arc's
// acceleration is fed forward. `fractions` are those of the linear and of the angular rows.
fn equality_aims(equality: EqualityRows, spin_a: vec3f, spin_b: vec3f, fractions: vec2f) -> RowValues {
    let arc = cross(spin_b, cross(spin_b, equality.lever_b)) - cross(spin_a, cross(spin_a, equality.lever_a));
    let fed_forward = (arc * equality.directions) * (-0.5 * tick.substep * f32(is_biased_pass()));
    let rates = equality.errors * (-ERROR_FRACTION / tick.substep);
    return RowValues(rates[LINEAR_ROWS] * fractions.x + fed_forward, rates[ANGULAR_ROWS] * fractions.y);
}

// The slowest rate that a limit allows, which is `gap` away. One that is still ahead lets the gap close, and no more.
fn aim_at_limit(closing: Closing, gap: f32) -> Aim {
    if gap > 0.0 {
        return Aim(-gap / tick.substep, 0.0);
    }
    let fraction = corrected_fraction(Closing(closing.top_speed, closing.scale, 1u), -gap, -gap);
    return Aim(-gap * fraction * (ERROR_FRACTION / tick.substep), fraction);
}
