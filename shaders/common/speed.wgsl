// Limits on speed, and the test of whether a shape moves far enough in a tick to need continuous collision.
#import common/tick
#import types/body
#import types/shape

// The greatest angular speed that a body may have. A body that is allowed to spin fast may turn as far in a substep as
// others do in a tick.
fn spin_cap(dynamics: Dynamics) -> f32 {
    return min(dynamics.max_spin, tick.max_spin * select(1.0, tick.dt / tick.substep, dynamics.spins_fast == 1u));
}

// A shape that moves by less than half its inner radius in a tick cannot get half way through anything.
fn is_far(distance: f32, inner_radius: f32) -> bool {
    return distance > 0.5 * inner_radius;
}

// A bound on how far a rotation of its body can carry any point of a shape's core. `lever` leads from the centre of
// mass to the shape. The rotation of a capsule, a cylinder or a cone about its own `axis` does not count, and no
// rotation carries a point further than twice its distance from the pivot.
fn swing_of(shape: Shape, lever: vec3f, axis: vec3f, delta_rotation: vec3f) -> f32 {
    let is_round = shape.kind == SHAPE_REVOLVED || shape.kind == SHAPE_CAPSULE;
    let tumble = select(length(delta_rotation), length(cross(delta_rotation, axis)), is_round);
    return min(length(delta_rotation), 2.0) * length(lever) + min(tumble, 2.0) * length(shape.extent);
}
