// One invocation per body that is coupled to particles, after each iteration of `particles/step`. Applies the
// particles' reactions to the body.
//
// Reads and clears the body's fixed-point sums. Writes its velocity and its coupling impulse, with the sums added to
// both. The coupling impulse tells `solve/integrate_velocities` not to repeat them as a warm start.
#import common/counts
#import common/for_each
#import constraint/velocity_sums
#import types/body
#import types/particle

#column read coupled_bodies: u32
#column read_write motions: Motion
#buffer read_write coupling_impulses: array<CouplingImpulse>

fn item_count() -> u32 {
    return count(COUPLED_BODIES);
}

fn run(item: u32) {
    let body = coupled_bodies_at(item);
    let change = take_velocity_change(body);
    set_motions_linear(body, motions_linear(body) + change.linear);
    set_motions_angular(body, motions_angular(body) + change.angular);
    coupling_impulses[body].linear += change.linear;
    coupling_impulses[body].angular += change.angular;
}
