// One invocation per active body, at the start of a substep. Applies forces and damping, and warm starts the body.
//
// Reads and writes the body's velocity and its free velocity, which is the velocity that it would have without the
// substep's constraints. With particles it also reads and clears the body's coupling impulse.
//
// Rows and inertias are fixed through a tick. Applying every accumulated impulse again would therefore change a body's
// velocity by exactly what the constraints changed it by in the last substep. Adding that difference here replaces a
// warm-start pass over all the colours:
//   v' = free velocity of this substep + (v - free velocity of the last substep)
#import common/counts
#import common/for_each
#import solve/free_velocity
#import types/particle

#column read listed_bodies: u32
#column read_write motions: Motion
#column read start_states: StartState
#column read delta_rotations: DeltaRotation
// PARTICLE_COUPLING is on in a world with particles.
#buffer read_write coupling_impulses: array<CouplingImpulse>

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let free = free_velocities_at(slot);
    let velocity = Twist(motions_linear(slot), motions_angular(slot));
    var unconstrained = apply_forces(free, velocity);
    if TUMBLES && has_gyroscopic_torque(free) {
        let rotation = compose(delta_rotations_at(slot).change + IDENTITY, start_states_at(slot).rotation);
        unconstrained.angular = apply_gyroscopic_torque(unconstrained.angular, rotation, dynamics_at(slot));
    }

    var last = Twist(free.linear, free.angular);
    if PARTICLE_COUPLING {
        // What particles have done to the body since the last substep is no constraint's work, and must not be
        // repeated.
        last = Twist(last.linear + coupling_impulses[slot].linear, last.angular + coupling_impulses[slot].angular);
        coupling_impulses[slot].linear = vec3(0.0);
        coupling_impulses[slot].angular = vec3(0.0);
        atomicStore(&coupling_impulses[slot].load, 0u);
    }
    set_free_velocities_linear(slot, unconstrained.linear);
    set_free_velocities_angular(slot, unconstrained.angular);
    set_motions_linear(slot, unconstrained.linear + (velocity.linear - last.linear));
    set_motions_angular(slot, unconstrained.angular + (velocity.angular - last.angular));
}
