// Draws each dynamic body's axes from its centre of mass, which it reads from `dynamics`. One instance is a body slot,
// and its 6 vertices are the ends of three lines.

#import render/line

#column read dynamics: Dynamics

// The length of an axis, in mark sizes.
const AXIS_LENGTH = 3.0;

@vertex
fn main_vertex(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> LineVertex {
    let body = transforms[slot];
    let center = talus_place(body, dynamics_at(slot).center);
    // An axis is its own colour: x is red, y green and z blue.
    let axis = unit_axis(vertex / 2u);
    let end = center + rotate(body.rotation, axis) * (AXIS_LENGTH * mark_size(center) * f32(vertex % 2u));
    return line_vertex(end, axis, has(body.flags, TALUS_DYNAMIC));
}
