// One invocation per loose body, at the start of a substep. Applies forces and damping, and warm starts the body: see
// `solve/advance`.
//
// Reads and writes the body's velocity and its free velocity. With particles it also reads and clears the body's
// coupling impulse.
#import solve/advance
#import solve/loose_bodies
#import types/particle

// PARTICLE_COUPLING is on in a world with particles.
#buffer read_write coupling_impulses: array<CouplingImpulse>

fn advance(slot: u32) {
    var from_particles = Twist();
    if PARTICLE_COUPLING {
        from_particles = Twist(coupling_impulses[slot].linear, coupling_impulses[slot].angular);
        coupling_impulses[slot].linear = vec3(0.0);
        coupling_impulses[slot].angular = vec3(0.0);
        atomicStore(&coupling_impulses[slot].load, 0u);
    }
    integrate_velocity(slot, from_particles);
}
