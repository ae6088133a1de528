// A rigid body as the particles see it: at the pose where the substep found it, and with the velocity that it has now.
// Positions are relative to the set's origin.
#import common/inertia
#import particles/set
#import types/scratch

#column read bodies: Body
#column read motions: Motion
#column read start_states: StartState
#column read delta_rotations: DeltaRotation

struct BodyPose {
    origin: vec3f,
    rotation: vec4f,
}

// The pose that a body has outside the solver.
fn stored_pose(slot: u32) -> BodyPose {
    let cell_corner = vec3f(bodies_cell(slot) - sets_cell(own_set)) * tick.cell_size;
    return BodyPose(cell_corner + bodies_offset(slot), bodies_rotation(slot));
}

fn center_of_mass(slot: u32) -> vec3f {
    return stored_pose(slot).origin + bodies_arm(slot) + motions_delta_position(slot);
}

fn body_pose(slot: u32) -> BodyPose {
    // A sleeping body's delta rotation is left over from the last tick in which it was awake.
    let delta_rotation = select(vec4(0.0), delta_rotations_at(slot).change, is_awake(bodies_flags(slot))) + IDENTITY;
    let origin = center_of_mass(slot) - rotate(delta_rotation, bodies_arm(slot));
    return BodyPose(origin, compose(delta_rotation, bodies_rotation(slot)));
}

fn body_velocity_at(slot: u32, point: vec3f) -> vec3f {
    return motions_linear(slot) + cross(motions_angular(slot), point - center_of_mass(slot));
}
