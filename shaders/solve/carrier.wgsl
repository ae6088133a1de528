// Contacts that ride on a turning body, their carrier.
//
// A row's arms are those of the start of the tick. With them, a load on a turntable would follow a tangent for the
// whole tick, and spiral outward. So the carrier's arm grows by however far the rider has moved past the carrier's
// centre. The rider's own arm stays as it is, which is right for a ball that rolls as well as for a box that sticks.
#import constraint/contact
#import types/contact

// A rider slips by less than this much of the speed at which it goes round.
const RIDING_SLIP: f32 = 0.25;
// A spin that has less than this much of its rate across the normal counts as being about the normal.
const NEGLIGIBLE_TILT: f32 = 0.1;

// Returns ROW_A_CARRIES, ROW_B_CARRIES or zero. `yields` has the row's flags for its dynamic bodies, and `c` needs
// only its velocities, arms and frame.
fn find_carrier(c: Contact, yields: u32, friction: f32, surface_velocity: vec2f, dt: f32) -> u32 {
    let has_longer_arm = length_squared(c.b.arm) > length_squared(c.a.arm);
    let b_carries = !has(yields, ROW_B_DYNAMIC) || (has(yields, ROW_A_DYNAMIC) && has_longer_arm);
    let spin = select(c.a.angular, c.b.angular, b_carries);
    let rider_spin = select(c.b.angular, c.a.angular, b_carries);

    let passing = c.b.linear - c.a.linear;
    let slip = passing + cross(c.b.angular, c.b.arm) - cross(c.a.angular, c.a.arm) + c.frame * vec3(surface_velocity, 0.0);
    let is_gripped = length(slip) < RIDING_SLIP * length(passing);

    // A roller turns under a plank without tilting their contact, so a rider has to tilt with its carrier. The row's
    // normal stays fixed, so friction has to make up for the angle by which the true normal tilts in a tick.
    let tilt = (spin * c.frame).xy;
    let is_concave = length(tilt) < NEGLIGIBLE_TILT * length(spin);
    let tilts_along = dot(tilt, (rider_spin * c.frame).xy) > 0.5 * dot(tilt, tilt) && length(tilt) * dt < friction;
    return select(0u, select(ROW_A_CARRIES, ROW_B_CARRIES, b_carries), is_gripped && (is_concave || tilts_along));
}

// One for the body that carries the row, if either does, and otherwise zero. Body a is first.
fn carriers_of(row: Row) -> vec2f {
    return vec2(f32(has(row.tag, ROW_A_CARRIES)), f32(has(row.tag, ROW_B_CARRIES)));
}

// The second-order term of every point's separation, once b has moved past a by `travel`.
fn curvature_gap(row: Row, turn_a: vec3f, turn_b: vec3f, travel: vec3f) -> f32 {
    let turn = mat2x3(turn_a, turn_b) * carriers_of(row);
    return -0.5 * dot(cross(turn, travel), row.normal);
}

// Moves the carrier's arm to where the contact was as this substep began, and returns what to add to the velocity of
// b past a. The bodies move in a straight line through a substep, so that velocity has to be the one of the arc's chord.
// Impulses act at the start of the chord, which keeps a free carrier's angular momentum.
//
// `travel` is how far b has moved past a, and `impulse` is what the row holds, in world axes.
fn follow_carrier(c: ptr<function, Contact>, row: Row, travel: vec3f, impulse: vec3f, substep: f32, has_advanced: bool) -> vec3f {
    let carriers = carriers_of(row);
    let stride = substep * ((*c).b.linear - (*c).a.linear);
    let start = select(travel, travel - stride, has_advanced);
    (*c).a.arm += carriers.x * start;
    (*c).b.arm -= carriers.y * start;

    // In every substep but the first, the bodies' warm start has repeated the impulse at the arm of the one before.
    let is_behind = !has_advanced && any(travel != vec3(0.0));
    let missing_couple = cross(stride, impulse) * f32(is_behind);
    (*c).a.angular -= carriers.x * ((*c).a.inverse_inertia * missing_couple);
    (*c).b.angular -= carriers.y * ((*c).b.inverse_inertia * missing_couple);

    let spin = mat2x3((*c).a.angular, (*c).b.angular) * carriers;
    // These are the second and third terms of the series of a rotation.
    return -0.5 * cross(spin, stride) - stride * (substep * length_squared(spin) / 12.0);
}
