// What the warm start of the first substep does to a contact row. It applies the last tick's impulses to the bodies,
// and sets the speed limits that `solve/squeeze` describes. Later substeps are warm started by `solve/advance`.
#import common/contact_spring
#import solve/contact_pass
#import solve/squeeze

// A body's spin raises another's speed limit only if the body is this many times as heavy. Two bodies that could raise
// each other's limits would do so in every tick.
const MUCH_HEAVIER: f32 = 4.0;

fn commit_speed_limit(body: u32, speed: f32, is_squeezed: bool) {
    if !is_jacobi() {
        store_speed_limit(body, raised_speed_limit(speed_limit_of(body), speed, is_squeezed));
        return;
    }
    // Speeds are positive, so their bits sort in the same order as their values.
    atomicMax(&velocity_sums[slot_of(body)].speed_limit, bitcast<u32>(speed));
    if is_squeezed {
        atomicOr(&velocity_sums[slot_of(body)].is_squeezed, 1u);
    }
}

// Raises the speed limit of `body` so that it can keep up with the other body's contact point. `inverse_masses` has the
// body's own first.
fn limit_speed(
    body: u32,
    own: StartState,
    other: StartState,
    other_arm: vec3f,
    inverse_masses: vec2f,
    is_squeezed: bool,
) {
    let counts_spin = inverse_masses.x > MUCH_HEAVIER * inverse_masses.y;
    let other_speed = length(other.linear + cross(other.angular, other_arm) * f32(counts_spin));
    if is_squeezed || other_speed > tick.push_speed {
        commit_speed_limit(body, max(squeezed_speed(length(own.linear), own.acceleration), other_speed), is_squeezed);
    }
}

fn warm_start_row(contact: ptr<function, Contact>, index: u32, row: ContactRow, splits: vec2f) -> Impulses {
    let accumulated = impulses_at(index);
    let normal_impulse = sum4(accumulated.normal);
    var friction_moment = vec3(0.0, 0.0, accumulated.twist);
    if CONTACT_EXTRAS {
        friction_moment = vec3(extras_rolling(index), accumulated.twist);
    }
    let linear = (*contact).frame * vec3(accumulated.friction, normal_impulse);
    let angular = (*contact).frame * friction_moment + patch_moment(*contact, accumulated.normal);
    apply_impulse(contact, linear, angular);

    // An overlap of more than the margin means a squeeze, unless two dynamic bodies were placed inside each other, or
    // the contact is meant to give.
    let was_placed = has(row.tag, ROW_EMBEDDED) && has(row.tag, ROW_A_DYNAMIC) && has(row.tag, ROW_B_DYNAMIC);
    let has_spring = CONTACT_EXTRAS && is_sprung(extras_rebound(index));
    let is_squeezed = least4(row.separations) < -tick.margin && !was_placed && !has_spring;
    // A row with no impulse yet may be about to deal a blow, which a limit has to allow for.
    if is_squeezed || normal_impulse == 0.0 {
        let a = start_states_at(slot_of(body_a_of(row)));
        let b = start_states_at(slot_of(body_b_of(row)));
        let inverse_masses = vec2(largest((*contact).a.inverse_mass), largest((*contact).b.inverse_mass)) / splits;
        if has(row.tag, ROW_A_DYNAMIC) {
            limit_speed(body_a_of(row), a, b, row.arm_b, inverse_masses, is_squeezed);
        }
        if has(row.tag, ROW_B_DYNAMIC) {
            limit_speed(body_b_of(row), b, a, row.arm_a, inverse_masses.yx, is_squeezed);
        }
    }
    return accumulated;
}
