// Limits the speed of bodies that are squeezed, as in a press or a wedge.
//
// The impulses on such a body cancel each other, and each alone may be worth tens of metres a second. A manifold that
// changes, or a face that leans a little, leaves a remainder that would shoot the body out. So the springs on a
// squeezed body push slowly. For the tick, the body may also go no faster than the fastest push-out, unless it was
// faster already or something strikes it.
#import common/tick
#import constraint/contact

// A load counts as ordinary up to at least this many times the weight of the lighter body. In a world of small bodies
// the fastest push-out is slow, so by that measure alone even an ordinary pile would count as squeezed.
const SQUEEZING_WEIGHTS: f32 = 64.0;

// The fastest that a row's springs may separate its bodies, which falls as the load grows. The contacts on the two
// sides of a squeezed body cannot both be satisfied, and the solver throws the body back and forth at the speed they
// ask for.
fn push_speed_under_load(contact: Contact, normal_impulses: vec4f, splits: vec2f) -> f32 {
    let inverse_mass = max(largest(contact.a.inverse_mass) / splits.x, largest(contact.b.inverse_mass) / splits.y);
    // This is the speed that the load would give the lighter body in one substep, if nothing pushed back.
    let load_speed = sum4(normal_impulses) * inverse_mass;
    let ordinary_load_speed = max(tick.push_speed, SQUEEZING_WEIGHTS * length(tick.gravity) * tick.substep);
    return tick.push_speed * (ordinary_load_speed / max(load_speed, ordinary_load_speed));
}

// A squeezed body may keep its own speed, and gain what its own forces or a fall would add in a tick.
fn squeezed_speed(own_speed: f32, own_acceleration: f32) -> f32 {
    return max(tick.push_speed, own_speed + max(own_acceleration, length(tick.gravity)) * tick.dt);
}

// A body's `speed_limit`, with its size raised to at least `speed`. The limit stays negative, which means that it is
// not in force, until some row squeezes the body.
fn raised_speed_limit(limit: f32, speed: f32, is_squeezed: bool) -> f32 {
    return max(abs(limit), speed) * select(-1.0, 1.0, is_squeezed || limit > 0.0);
}
