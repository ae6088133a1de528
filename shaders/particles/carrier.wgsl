// A body as the particles see it: where the substep found it, and how it moves now.
#import common/inertia
#import particles/status
#import types/scratch

var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet delta_rotations: DeltaRotation
#sheet inertias: Inertia

struct Carrier {
    origin: vec3f,
    rotation: vec4f,
}

fn center_of(slot: u32) -> vec3f {
    return vec3f(bodies[slot].cell - set_params.cell) * tick.cell_size + bodies[slot].offset + bodies[slot].arm + motions[slot].shift;
}

fn carrier_of(slot: u32) -> Carrier {
    // A sleeper's swivel is left over from its last tick.
    let change = select(vec4(0.0), delta_rotations_at(slot).change, is_awake(bodies[slot].flags)) + IDENTITY;
    return Carrier(center_of(slot) - rotate(change, bodies[slot].arm), compose(change, bodies[slot].rotation));
}

fn velocity_at(slot: u32, point: vec3f) -> vec3f {
    return motions[slot].linear + cross(motions[slot].angular, point - center_of(slot));
}
