// A body as the particles see it: where the substep found it, and how it moves now.
#import common/inertia
#import particles/status
#import types/scratch

#column read bodies: Body
#column read motions: Motion
#column read delta_rotations: DeltaRotation
#column read inertias: Inertia

struct Carrier {
    origin: vec3f,
    rotation: vec4f,
}

fn center_of(slot: u32) -> vec3f {
    return vec3f(bodies_cell(slot) - set_params.cell) * tick.cell_size + bodies_offset(slot) + bodies_arm(slot) + motions_shift(slot);
}

fn carrier_of(slot: u32) -> Carrier {
    // A sleeper's swivel is left over from its last tick.
    let change = select(vec4(0.0), delta_rotations_at(slot).change, is_awake(bodies_flags(slot))) + IDENTITY;
    return Carrier(center_of(slot) - rotate(change, bodies_arm(slot)), compose(change, bodies_rotation(slot)));
}

fn velocity_at(slot: u32, point: vec3f) -> vec3f {
    return motions_linear(slot) + cross(motions_angular(slot), point - center_of(slot));
}
