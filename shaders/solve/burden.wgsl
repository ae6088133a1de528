// Lets a light body that is squeezed between others pass a heavy load on.
//
// A sweep changes a contact's impulse by about the lighter body's mass times the error in speed, so a load of a
// thousand such masses would take a thousand sweeps. A body of a zone is therefore *inflated*: the contacts take it
// to be as heavy as a part of the load that squeezes it, and so move it by only a fraction of what their impulses come
// to. The rest is its *lag*. Before each sweep the body gets the same fraction of its lag.
//
// This is a proximal iteration, so where it converges the lag is zero and the answer is that of the true masses. It
// converges quickly for a body that its contacts hold. A body that nothing squeezes is not inflated, and gets all its
// lag at once. What is left of a lag at the end of a tick is dropped: see `solve/zone_momentum`.
#import constraint/column_bodies
#import constraint/overload
#import types/zone

#column read_write burdens: Burden
#buffer read_write zone_claims: array<ZoneClaims>

// A body seems as heavy as this fraction of the weight that it bears. With more, its own motion would lag.
const INFLATION_OVER_LOAD: f32 = 0.25;
// An inflation stays as it is unless the load calls for this multiple or this fraction of it, since each change has a
// mechanism factored again. It falls no faster than by the last of these in a sweep.
const INFLATION_RISE: f32 = 1.5;
const INFLATION_FALL: f32 = 0.5;
const INFLATION_DECAY: f32 = 0.7;

// `body` may be NONE.
fn inflation_of(body: u32) -> f32 {
    if body == NONE {
        return 1.0;
    }
    return burdens_inflation(body);
}

// `body` may be NONE. An impulse is not negative, so its bits sort as its value does.
fn note_load(body: u32, impulse: f32) {
    if body != NONE {
        atomicMax(&zone_claims[body].load, bitcast<u32>(abs(impulse)));
    }
}

// Before the first pass, all that the warm start has done to a body counts as lag.
fn reset_burden(slot: u32) {
    let start = start_states_at(slot);
    set_burdens(slot, Burden(vec3(0.0), 1.0, vec3(0.0), 0.0, start.linear, 0.0, start.angular, 0.0));
}

// Begins a pass. What has happened to the body since the last one was worked out with its true mass, and so becomes
// lag.
fn take_up_burden(slot: u32) {
    var burden = burdens_at(slot);
    let velocity = velocity_of(slot);
    burden.lag_linear += velocity.linear - burden.linear;
    burden.lag_angular += velocity.angular - burden.angular;
    if is_biased_pass() {
        burden.start_x = burden.linear.x;
        burden.start_y = burden.linear.y;
        burden.start_z = burden.linear.z;
    }
    set_burdens(slot, burden);
    store_velocity(slot, Twist(burden.linear, burden.angular));
}

// Returns a body's burden with the lag that the last sweep has added.
fn burden_after_sweep(slot: u32) -> Burden {
    var burden = burdens_at(slot);
    let velocity = velocity_of(slot);
    burden.lag_linear += (burden.inflation - 1.0) * (velocity.linear - burden.linear);
    burden.lag_angular += (burden.inflation - 1.0) * (velocity.angular - burden.angular);
    burden.linear = velocity.linear;
    burden.angular = velocity.angular;
    return burden;
}

// The inflation that a body's greatest load calls for, which only the part that something else opposes does. A body
// that has given way to a blow is not held, and its inflation would be mistaken for more to push. So the more its
// velocity has changed in the substep, the less it gets.
fn wanted_inflation(slot: u32, burden: Burden) -> f32 {
    let load = bitcast<f32>(atomicExchange(&zone_claims[slot].load, 0u)) * start_states_inertia_inverse_mass(slot);
    let change = burden.linear - vec3(burden.start_x, burden.start_y, burden.start_z);
    return (load - length(change + burden.lag_linear)) / (unit_weight() / INFLATION_OVER_LOAD + length(change));
}

// Comes before each sweep. Brings the body's inflation up to date with its load, and gives it its share of its lag.
fn shift_burden(body: ZoneBody) {
    var burden = burden_after_sweep(body.slot);
    let wanted = clamp(wanted_inflation(body.slot, burden), 1.0, body.max_inflation);
    if wanted > INFLATION_RISE * burden.inflation || wanted < INFLATION_FALL * burden.inflation || wanted == 1.0 {
        burden.inflation = max(wanted, INFLATION_DECAY * burden.inflation);
    }
    let share = 1.0 / burden.inflation;
    burden.linear += share * burden.lag_linear;
    burden.angular += share * burden.lag_angular;
    burden.lag_linear *= 1.0 - share;
    burden.lag_angular *= 1.0 - share;
    set_burdens(body.slot, burden);
    store_velocity(body.slot, Twist(burden.linear, burden.angular));
}
