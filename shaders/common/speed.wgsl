// What counts as fast. A shape that moves by less in a tick cannot get half way through anything.
#import common/tick
#import types/body
#import types/shape

fn spin_cap(d: Dynamics) -> f32 {
    return min(d.max_spin, tick.max_spin * select(1.0, tick.dt / tick.substep, d.spins_fast == 1u));
}

fn is_far(distance: f32, inner_radius: f32) -> bool {
    return distance > 0.5 * inner_radius;
}

// The most that a turn of its body can carry any part of a shape's core. `lever` leads from the centre of
// mass to the shape. A wheel that spins about its own `axis` goes nowhere.
fn swing_of(shape: Shape, lever: vec3f, axis: vec3f, turn: vec3f) -> f32 {
    let is_round = shape.kind == SHAPE_REVOLVED || shape.kind == SHAPE_CAPSULE;
    let own = select(length(turn), length(cross(turn, axis)), is_round);
    return min(length(turn), 2.0) * length(lever) + min(own, 2.0) * length(shape.extent);
}
