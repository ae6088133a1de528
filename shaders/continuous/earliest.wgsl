// Tells each fast body of the first thing that will stop it.
#import continuous/impacts
#import types/body

#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics

// A blow stops a body if it takes this much of its speed.
const SQUARE_ENOUGH: f32 = 0.3;

// `closing` is the speed along the normal.
fn note(body: u32, velocity: vec3f, reach: f32, closing: f32, time: f32) {
    let size = reach / max(length(velocity) * tick.dt, TINY);
    if size < 1.0 && closing > SQUARE_ENOUGH * length(velocity) {
        atomicMax(&claims[body].first_impact, ~bitcast<u32>(time + size));
    }
}

fn visit(pair: Pair, slot: u32, m: Manifold) {
    let yields = vec2(has(m.flags, MANIFOLD_A_DYNAMIC), has(m.flags, MANIFOLD_B_DYNAMIC));
    let a = dynamics_at(m.body_a);
    let b = dynamics_at(m.body_b);
    let velocities = mat2x3(motions_linear(m.body_a), motions_linear(m.body_b));
    let closing = dot(velocities[0] - velocities[1], rotate(bodies_rotation(m.body_a), m.normal));
    // What is lighter stops nothing.
    if yields.x && (!yields.y || b.inverse_mass <= a.inverse_mass) {
        note(m.body_a, velocities[0], a.reach, closing, m.time);
    }
    if yields.y && (!yields.x || a.inverse_mass <= b.inverse_mass) {
        note(m.body_b, velocities[1], b.reach, closing, m.time);
    }
}
