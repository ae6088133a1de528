// One invocation per body that has uncoloured constraints, after each Jacobi pass. Applies what those constraints have
// summed up for the body.
//
// Reads and clears the body's sums. Writes its velocity, pseudo-velocity and speed limit.
#import common/counts
#import common/for_each
#import constraint/velocity_sums
#import solve/pseudo_velocity
#import solve/squeeze
#import types/body

#column read jacobi_bodies: u32
#column read_write motions: Motion

fn item_count() -> u32 {
    return count(JACOBI_BODIES);
}

fn run(item: u32) {
    let body = jacobi_bodies_at(item);
    let change = take_velocity_change(body);
    set_motions_linear(body, motions_linear(body) + change.linear);
    set_motions_angular(body, motions_angular(body) + change.angular);

    let flags = atomicExchange(&velocity_sums[body].pseudo_flags, 0u);
    if flags != 0u {
        let pseudo_change = take_pseudo_sum(body);
        set_motions_pseudo_velocity(body, changed_pseudo_velocity(motions_pseudo_velocity(body), pseudo_change, flags));
    }

    let speed = bitcast<f32>(atomicExchange(&velocity_sums[body].speed_limit, 0u));
    if speed > 0.0 {
        let is_squeezed = atomicExchange(&velocity_sums[body].is_squeezed, 0u) == 1u;
        set_motions_speed_limit(body, raised_speed_limit(motions_speed_limit(body), speed, is_squeezed));
    }
}
