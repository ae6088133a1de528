// The pass that applies the last tick's impulses, in the first substep. It also sets the speed limits of squeezed bodies.
#import solve/rows
#import solve/squeeze

#column read start_states: StartState

// Only a body this many times as heavy as another raises the other's limit by its spin. Two bodies that could do so to
// each other would do it in every tick.
const MUCH_HEAVIER: f32 = 4.0;

// Lets `body` keep up with `other`, whose arm this is. The inverse masses are in the same order.
fn limit_speed(body: u32, own: StartState, other: StartState, arm: vec3f, inverse_masses: vec2f, squeezes: bool) {
    let counts_spin = inverse_masses.x > MUCH_HEAVIER * inverse_masses.y;
    let other_speed = length(other.linear + cross(other.angular, arm) * f32(counts_spin));
    if squeezes || other_speed > tick.push_speed {
        commit_speed_limit(body, max(squeezed_speed(length(own.linear), own.acceleration), other_speed), squeezes);
    }
}

fn apply(c: ptr<function, Contact>, index: u32, row: Row, split: vec2f, stiffness: f32) -> Impulses {
    let held = impulses_at(index);
    let load = sum4(held.normal);
    var couple = vec3(0.0, 0.0, held.twist);
    if CONTACT_EXTRAS {
        couple = vec3(extras_rolling(index), held.twist);
    }
    push(c, (*c).frame * vec3(held.friction, load), (*c).frame * couple + local_pair_of(*c, held.normal));

    // Two free bodies that were put into each other are not squeezed.
    let is_parting = has(row.tag, ROW_EMBEDDED) && has(row.tag, ROW_A_DYNAMIC) && has(row.tag, ROW_B_DYNAMIC);
    let squeezes = least4(row.separations) < -tick.margin && !is_parting;
    // A row with no load may be about to deal a blow, which a limit has to allow for.
    if squeezes || load == 0.0 {
        let a = start_states_at(body_a_of(row));
        let b = start_states_at(row.body_b);
        let inverse_masses = vec2(largest((*c).a.inverse_mass), largest((*c).b.inverse_mass)) / split;
        if has(row.tag, ROW_A_DYNAMIC) {
            limit_speed(body_a_of(row), a, b, row.arm_b, inverse_masses, squeezes);
        }
        if has(row.tag, ROW_B_DYNAMIC) {
            limit_speed(row.body_b, b, a, row.arm_a, inverse_masses.yx, squeezes);
        }
    }
    return held;
}
