// A body as the particles see it: where the substep found it, and how it moves now.
#import common/inertia
#import particles/status
#import types/scratch

var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet displacements: Displacement
#sheet inertias: Inertia

struct Carrier {
    origin: vec3f,
    rotation: vec4f,
}

// A sleeper's entry is left over from its last tick.
fn displacement_of(slot: u32) -> Displacement {
    let moved = displacements_at(slot);
    let is_current = is_awake(bodies[slot].flags);
    return Displacement(select(vec3(0.0), moved.shift, is_current), vec3(0.0), select(vec4(0.0), moved.change, is_current));
}

fn center_of(slot: u32) -> vec3f {
    return vec3f(bodies[slot].cell - medium.cell) * tick.cell_size + bodies[slot].offset + bodies[slot].arm + displacement_of(slot).shift;
}

fn carrier_of(slot: u32) -> Carrier {
    let change = displacement_of(slot).change + IDENTITY;
    return Carrier(center_of(slot) - rotate(change, bodies[slot].arm), compose(change, bodies[slot].rotation));
}

fn velocity_at(slot: u32, point: vec3f) -> vec3f {
    return motions[slot].linear + cross(motions[slot].angular, point - center_of(slot));
}
