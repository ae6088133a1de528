// Contacts in which one body, the rider, is carried round by a turning body, the carrier.
//
// A row's arms are those of the start of the tick. With fixed arms, a load on a turntable would follow a tangent for
// the whole tick, and spiral outward. So the carrier's arm grows by however far the rider has moved past the carrier's
// centre. The rider's own arm stays as it is, which is right for a ball that rolls as well as for a box that sticks.
//
// A top that spins on its tip is a carrier too, of the floor. Its arm has to keep to the tip as its centre goes round,
// or the spin would act on the error.
#import constraint/contact
#import constraint/row

// A body counts as a rider only if it slips at less than this fraction of the relative speed of the two centres.
const RIDING_SLIP: f32 = 0.25;
// A spin counts as being about the normal if less than this fraction of its rate is across the normal.
const NEGLIGIBLE_TILT: f32 = 0.1;
// A body spins on a tip if the sine of the angle between its spin and its arm is less than this.
const TIP_SINE: f32 = 0.25;

fn spins_about_arm(body: ContactBody) -> bool {
    return length(cross(body.angular, body.arm)) < TIP_SINE * length(body.angular) * length(body.arm);
}

// Returns ROW_A_CARRIES, ROW_B_CARRIES or zero. `dynamic_flags` has the row's flags for its dynamic bodies, and
// `contact` needs only its velocities, arms and frame. `is_tip` says whether the contact is one sharp point of body b.
fn find_carrier(
    contact: Contact,
    dynamic_flags: u32,
    friction: f32,
    surface_velocity: vec2f,
    is_tip: bool,
    dt: f32,
) -> u32 {
    let a = contact.a;
    let b = contact.b;
    // The candidate is the body that is not dynamic, or else the one with the longer arm.
    let b_has_longer_arm = length_squared(b.arm) > length_squared(a.arm);
    let b_carries = !has(dynamic_flags, ROW_B_DYNAMIC) || (has(dynamic_flags, ROW_A_DYNAMIC) && b_has_longer_arm);
    let carrier_spin = select(a.angular, b.angular, b_carries);
    let rider_spin = select(b.angular, a.angular, b_carries);

    let relative_velocity = b.linear - a.linear;
    let conveyor_velocity = contact.frame * vec3(surface_velocity, 0.0);
    let slip = relative_velocity + cross(b.angular, b.arm) - cross(a.angular, a.arm) + conveyor_velocity;
    let is_gripped = length(slip) < RIDING_SLIP * length(relative_velocity);
    if is_tip && is_gripped && spins_about_arm(b) && length(b.angular) > length(a.angular) {
        return ROW_B_CARRIES;
    }

    // A roller turns under a plank without tilting their contact, so a rider has to tilt with its carrier. The row's
    // normal stays fixed, so friction has to make up for the angle by which the true normal tilts in a tick.
    let tilt = (carrier_spin * contact.frame).xy;
    let stays_flat = length(tilt) < NEGLIGIBLE_TILT * length(carrier_spin);
    let rider_tilt = (rider_spin * contact.frame).xy;
    let tilts_along = dot(tilt, rider_tilt) > 0.5 * dot(tilt, tilt) && length(tilt) * dt < friction;
    return select(0u, select(ROW_A_CARRIES, ROW_B_CARRIES, b_carries), is_gripped && (stays_flat || tilts_along));
}

// A weight for body a and one for body b, which is one for the row's carrier and otherwise zero.
fn carrier_weights(row: ContactRow) -> vec2f {
    return vec2(f32(has(row.tag, ROW_A_CARRIES)), f32(has(row.tag, ROW_B_CARRIES)));
}

// The second-order term of every point's separation, once the bodies have turned by these rotation vectors and b has
// moved past a by `travel`. It is zero for a row with no carrier.
fn curvature_gap(row: ContactRow, turn_a: vec3f, turn_b: vec3f, travel: vec3f) -> f32 {
    let carrier_turn = mat2x3(turn_a, turn_b) * carrier_weights(row);
    return -0.5 * dot(cross(carrier_turn, travel), row.normal);
}

// Moves the carrier's arm to where the contact was as this substep began, and returns what to add to the velocity of b
// relative to a. The bodies move in a straight line through a substep, so that velocity has to be the one along the
// chord of the rider's arc. Impulses act at the start of the chord, which conserves a free carrier's angular momentum.
//
// `travel` is how far b has moved past a in this tick, and `impulse` is the row's accumulated impulse in world axes.
// `has_moved` says whether `travel` includes this substep.
fn follow_carrier(
    contact: ptr<function, Contact>,
    row: ContactRow,
    travel: vec3f,
    impulse: vec3f,
    substep: f32,
    has_moved: bool,
) -> vec3f {
    let weights = carrier_weights(row);
    let chord = substep * ((*contact).b.linear - (*contact).a.linear);
    let earlier_travel = select(travel, travel - chord, has_moved);
    (*contact).a.arm += weights.x * earlier_travel;
    (*contact).b.arm -= weights.y * earlier_travel;

    // In every substep but the first, `solve/advance` has repeated the impulse at the last substep's arm.
    // The biased pass adds the moment that the longer arm would have given.
    let used_old_arm = !has_moved && any(travel != vec3(0.0));
    let missing_moment = cross(chord, impulse) * f32(used_old_arm);
    (*contact).a.angular -= weights.x * ((*contact).a.inverse_inertia * missing_moment);
    (*contact).b.angular -= weights.y * ((*contact).b.inverse_inertia * missing_moment);

    let carrier_spin = mat2x3((*contact).a.angular, (*contact).b.angular) * weights;
    // With the carrier's spin w and the substep h, a velocity v along the chord means that the one along the tangent is
    // v - h (w x v) / 2 - h^2 |w|^2 v / 12, to second order. This returns the last two terms.
    return -0.5 * cross(carrier_spin, chord) - chord * (substep * length_squared(carrier_spin) / 12.0);
}
