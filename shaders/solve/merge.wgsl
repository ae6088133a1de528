// One invocation per body that has rows without a colour. Applies the sum of their changes.
#import common/counts
#import common/for_each
#import solve/pseudo_velocity
#import solve/squeeze
#import constraint/velocity_sums
#import types/body

var<storage> jacobi_bodies: array<u32>;
var<storage, read_write> motions: array<Motion>;

fn item_count() -> u32 {
    return count(JACOBI_BODIES);
}

fn run(item: u32) {
    let body = jacobi_bodies[item];
    let change = take_twist(body);
    motions[body].linear += change.linear;
    motions[body].angular += change.angular;
    let flags = atomicExchange(&velocity_sums[body].pseudo_flags, 0u);
    if flags != 0u {
        motions[body].pseudo_velocity = changed_pseudo_velocity(motions[body].pseudo_velocity, take_pseudo_sum(body), flags);
    }
    let speed = bitcast<f32>(atomicExchange(&velocity_sums[body].speed_limit, 0u));
    if speed > 0.0 {
        let is_squeezed = atomicExchange(&velocity_sums[body].is_squeezed, 0u) == 1u;
        motions[body].speed_limit = raised_speed_limit(motions[body].speed_limit, speed, is_squeezed);
    }
}
