// Springs, for a substep.
#import common/tick

// The impulse of a substep is  -(stiffness * error + damping * speed),  at the speed that it leaves.
struct Spring {
    stiffness: f32,
    damping: f32,
}

// `rate` is the stiffness over the mass. Looking a whole substep ahead is stable however stiff a spring
// is, and drains a soft one of its energy. So it looks only as far as it has to.
fn spring_of(stiffness: f32, damping: f32, rate: f32) -> Spring {
    let h = tick.substep;
    return Spring(h * stiffness, h * (damping + h * stiffness * saturate(h * sqrt(rate))));
}

// Per unit of mass.
fn tuned_spring(frequency: f32, damping_ratio: f32) -> Spring {
    return spring_of(frequency * frequency, 2.0 * damping_ratio * frequency, frequency * frequency);
}

// What stands in for rigid while errors are pushed out: a quarter of a cycle a substep, with Box3D's damping.
fn stiff_spring() -> Spring {
    return tuned_spring(1.5707963 / tick.substep, 2.0);
}

fn scaled_spring(spring: Spring, factor: f32) -> Spring {
    return Spring(spring.stiffness * factor, spring.damping * factor);
}

// The stiff spring for a joint that moves only a `share` of its bodies, per unit of the mass that it moves.
// It sags no more than any other. Its impulse builds up slowly, so it takes errors out as slowly, or it would ring.
fn holding_spring(share: f32) -> Spring {
    let spring = scaled_spring(stiff_spring(), 1.0 / share);
    return Spring(spring.stiffness, spring.damping / share);
}

// The change of impulse that a spring calls for, where `response` is the speed that a unit impulse gives.
fn spring_step(spring: Spring, held: f32, error: f32, speed: f32, response: f32) -> f32 {
    return -(held + spring.stiffness * error + spring.damping * speed) / (1.0 + spring.damping * response);
}

// A spring's step, cut short where it would take the error out faster than `top_speed`.
fn bounded_step(step: f32, error: f32, speed: f32, top_speed: f32, response: f32) -> f32 {
    return select(max(step, (-top_speed - speed) / response), min(step, (top_speed - speed) / response), error <= 0.0);
}
