// Ends the turn of the Jacobi set for one body. It applies what the body's uncoloured constraints have summed up, and
// clears the sums.
#import constraint/schedule
#import solve/pseudo_velocity
#import solve/squeeze

fn merge_sums(body: u32) {
    let slot = slot_of(body);
    let change = take_velocity_change(slot);
    // The list of the Jacobi set's bodies includes those of small islands, whose turn comes in another kernel. Even to
    // add zero to their velocities could change the sign of a zero.
    if any(change.linear != vec3(0.0)) || any(change.angular != vec3(0.0)) {
        let velocity = velocity_of(body);
        store_velocity(body, Twist(velocity.linear + change.linear, velocity.angular + change.angular));
    }

    let flags = atomicExchange(&velocity_sums[slot].pseudo_flags, 0u);
    if flags != 0u {
        let packed = travel_of(body).pseudo_velocity;
        store_pseudo_velocity(body, changed_pseudo_velocity(packed, take_pseudo_sum(slot), flags));
    }

    let speed = bitcast<f32>(atomicExchange(&velocity_sums[slot].speed_limit, 0u));
    if speed > 0.0 {
        let is_squeezed = atomicExchange(&velocity_sums[slot].is_squeezed, 0u) == 1u;
        store_speed_limit(body, raised_speed_limit(speed_limit_of(body), speed, is_squeezed));
    }
}
