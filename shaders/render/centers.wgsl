// An instance of 6 vertices per body slot: its axes, from its centre of mass.

#import render/line

#sheet dynamics: Dynamics

@vertex
fn from_eye(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> End {
    let body = transforms[slot];
    let center = talus_place(body, dynamics_at(slot).center);
    let axis = vec3f(vec3(0u, 1u, 2u) == vec3(vertex / 2u));
    return end_at(center + rotate(body.rotation, axis) * (3.0 * mark_size(center) * f32(vertex % 2u)), axis, has(body.flags, TALUS_DYNAMIC));
}
