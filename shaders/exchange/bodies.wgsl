// Prepares the buffers of the user's compute passes. One invocation is a body slot: it reads the body, its motion and
// its mass, writes them in the public layout, and zeroes the force that the passes add to.

#import common/counts
#import common/for_each
#import common/public

#uniform origin: Viewpoint
#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics
#column read_write public_bodies: TalusBody
#column read_write public_forces: TalusForce

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let body = bodies_at(slot);
    let motion = motions_at(slot);
    let transform = transform_of(body, origin);
    let inverse_mass = select(0.0, dynamics_at(slot).inverse_mass, has(body.flags, BODY_DYNAMIC));
    set_public_bodies(slot, TalusBody());
    if transform.flags != 0u {
        set_public_bodies(slot, TalusBody(
            transform.position,
            transform.flags,
            transform.rotation,
            motion.linear,
            inverse_mass,
            motion.angular,
            body.arm,
        ));
    }
    set_public_forces(slot, TalusForce());
}
