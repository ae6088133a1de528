// Bodies that are squeezed, as in a press or a wedge.
//
// Such a body's impulses cancel each other, and each may be worth tens of metres a second. A manifold that changes, or
// a face that leans a little, leaves a remainder that would shoot the body out. So its springs push slowly, and for the
// tick it may go no faster than the fastest push-out, unless it did before or something strikes it.
#import common/tick
#import constraint/contact

// A contact that bears this many times the weight of one of its bodies squeezes it, even in a world of gravel.
const SQUEEZING_WEIGHTS: f32 = 64.0;

// The fastest that a row's springs may part its bodies. The two sides of a squeezed body cannot both have their way,
// and the solver throws the body back and forth at the speed that they ask for.
fn push_speed_under(c: Contact, normal_impulses: vec4f, split: vec2f) -> f32 {
    // This is the speed that the load would give the lighter body in a substep, if nothing pushed back.
    let kick = sum4(normal_impulses) * max(largest(c.a.inverse_mass) / split.x, largest(c.b.inverse_mass) / split.y);
    let ordinary_kick = max(tick.push_speed, SQUEEZING_WEIGHTS * length(tick.gravity) * tick.substep);
    return tick.push_speed * (ordinary_kick / max(kick, ordinary_kick));
}

// A squeezed body may keep its own speed, and gain what its own forces or a fall would add.
fn squeezed_speed(own_speed: f32, own_acceleration: f32) -> f32 {
    return max(tick.push_speed, own_speed + max(own_acceleration, length(tick.gravity)) * tick.dt);
}

// A body's `speed_limit`, raised to at least `speed`. It stays negative, and so out of force, until a row squeezes it.
fn raised_speed_limit(limit: f32, speed: f32, squeezes: bool) -> f32 {
    return max(abs(limit), speed) * select(-1.0, 1.0, squeezes || limit > 0.0);
}
