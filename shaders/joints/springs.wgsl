// Implicit springs, which also stand in for rigid constraints in the biased pass.
//
// Over a substep h, a spring with the stiffness k and the damping c gives the impulse
//   lambda = -h (k (C + t dC/dt) + c dC/dt)
// where C is the error, dC/dt is its rate after the impulse, and t is how far the spring looks ahead. A look-ahead of h
// is backward Euler, which is stable however stiff the spring is, but drains a soft spring of its energy. So
// t = h min(h w, 1), where w is the spring's angular frequency.
#import common/tick

// A rigid constraint's spring rings at this many radians a substep, which is a quarter of a cycle.
const RIGID_RADIANS_PER_SUBSTEP: f32 = 1.5707963;
// This is the value that Box3D uses.
const RIGID_DAMPING_RATIO: f32 = 2.0;

// The formula above, as  lambda = -(stiffness * C + damping * dC/dt).
struct Spring {
    stiffness: f32,
    damping: f32,
}

// `squared_frequency` is the stiffness over the mass.
fn implicit_spring(stiffness: f32, damping: f32, squared_frequency: f32) -> Spring {
    let h = tick.substep;
    return Spring(h * stiffness, h * (damping + h * stiffness * saturate(h * sqrt(squared_frequency))));
}

// A spring for a unit mass, from a frequency in radians a second.
fn tuned_spring(frequency: f32, damping_ratio: f32) -> Spring {
    return implicit_spring(frequency * frequency, 2.0 * damping_ratio * frequency, frequency * frequency);
}

fn scaled_spring(spring: Spring, factor: f32) -> Spring {
    return Spring(spring.stiffness * factor, spring.damping * factor);
}

// The spring that stands in for a rigid constraint, per unit of the mass that the constraint moves.
//
// With mass splitting that mass is only `mass_ratio` of the bodies' own, so the spring is scaled up to sag no more than
// any other. Its impulse then builds up slowly, so it has extra damping to take errors out as slowly, or it would ring.
fn constraint_spring(mass_ratio: f32) -> Spring {
    let rigid = tuned_spring(RIGID_RADIANS_PER_SUBSTEP / tick.substep, RIGID_DAMPING_RATIO);
    let spring = scaled_spring(rigid, 1.0 / mass_ratio);
    return Spring(spring.stiffness, spring.damping / mass_ratio);
}

// The change to a spring's accumulated impulse. `response` is the speed that a unit impulse gives.
fn spring_step(spring: Spring, accumulated: f32, error: f32, speed: f32, response: f32) -> f32 {
    return -(accumulated + spring.stiffness * error + spring.damping * speed) / (1.0 + spring.damping * response);
}

// Cuts a spring's change short where it would take the error out faster than `top_speed`.
fn speed_limited_step(change: f32, error: f32, speed: f32, top_speed: f32, response: f32) -> f32 {
    let falling = max(change, (-top_speed - speed) / response);
    let rising = min(change, (top_speed - speed) / response);
    return select(falling, rising, error <= 0.0);
}
