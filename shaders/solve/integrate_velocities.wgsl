// One invocation per listed body. Starts a substep: lets the body drift, and warm starts.
//
// Rows and inertias are fixed through a tick, so applying every accumulated impulse again would change a
// body's velocity by exactly what the constraints changed it by in the substep before. Adding that
// difference replaces a pass over all the colours.
#import common/counts
#import common/for_each
#import solve/free_velocity
#import types/particle

#column read listed_bodies: u32
#column read_write motions: Motion
#column read start_states: StartState
#column read delta_rotations: DeltaRotation
// With PARTICLE_COUPLING: what particles have pushed each body by since the last substep, which is not to be repeated.
#buffer read_write coupling_impulses: array<CouplingImpulse>

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let drift = free_velocities_at(slot);
    let velocity = Twist(motions_linear(slot), motions_angular(slot));
    var free = drifted(drift, velocity);
    if TUMBLES && tumbles(drift) {
        free.angular = tumble(free.angular, compose(delta_rotations_at(slot).change + IDENTITY, start_states_at(slot).rotation), dynamics_at(slot));
    }

    var last = Twist(drift.linear, drift.angular);
    if PARTICLE_COUPLING {
        last = Twist(last.linear + coupling_impulses[slot].linear, last.angular + coupling_impulses[slot].angular);
        coupling_impulses[slot].linear = vec3(0.0);
        coupling_impulses[slot].angular = vec3(0.0);
        atomicStore(&coupling_impulses[slot].load, 0u);
    }
    set_free_velocities_linear(slot, free.linear);
    set_free_velocities_angular(slot, free.angular);
    set_motions_linear(slot, free.linear + (velocity.linear - last.linear));
    set_motions_angular(slot, free.angular + (velocity.angular - last.angular));
}
