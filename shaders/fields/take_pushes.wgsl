// One invocation per active body, in a tick in which blasts, pushed pieces or anti-roll bars may have added to its
// sums: see `constraint/pushes`. Turns those into the force and the torque of this tick.
//
// Reads the body's dynamics and its velocity sums. Writes its load, and clears the sums.
#import common/counts
#import common/for_each
#import constraint/velocity_sums
#import types/body

#column read listed_bodies: u32
#column read dynamics: Dynamics
#column read_write loads: Load

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let push = take_velocity_change(slot);
    if any(push.linear != vec3(0.0)) || any(push.angular != vec3(0.0)) {
        let scale = 1.0 / (dynamics_inverse_mass(slot) * tick.dt);
        set_loads_force(slot, loads_force(slot) + push.linear * scale);
        set_loads_torque(slot, loads_torque(slot) + push.angular * scale);
    }
}
