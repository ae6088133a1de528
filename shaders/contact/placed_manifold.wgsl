// A manifold in world axes, as one of its two bodies sees it. This is for the stages that rewrite manifolds between the
// narrow phase and the solver.
#import common/position
#import types/contact

#column read_write kept_pairs: Pair
#column read_write manifolds: Manifold
#column read bodies: Body
#column read motions: Motion

struct PlacedManifold {
    own: Body,
    other: Body,
    other_slot: u32,
    is_own_a: bool,
    // The unit normal from the other body to its own.
    normal: vec3f,
    // The deepest point, on the other body's surface and from its own body's origin, and the separation there.
    point: vec3f,
    separation: f32,
    // The velocity of its own body past the other at that point.
    velocity: vec3f,
}

// The first manifold of a pair that the solver is to work on, or NO_MANIFOLD.
fn first_live_manifold(pair: Pair) -> u32 {
    return select(manifold_of(pair.link), NO_MANIFOLD, has(pair.link, PAIR_PARTED));
}

// `point` is measured from the body's origin.
fn velocity_at(slot: u32, body: Body, point: vec3f) -> vec3f {
    return motions_linear(slot) + cross(motions_angular(slot), point - body.arm);
}

fn placed_manifold(manifold: Manifold, own_slot: u32) -> PlacedManifold {
    let a = bodies_at(manifold.body_a);
    let b = bodies_at(manifold.body_b);
    let a_to_b = between(a, b);
    let normal = rotate(a.rotation, manifold.normal);
    let points = mat3x4(manifold.xs, manifold.ys, manifold.zs);
    let height_of_b = dot(a_to_b, normal) - manifold.height - manifold.radius;
    let heights = points * rotate(conjugate(b.rotation), normal) + height_of_b;
    let separations = select(vec4(FAR), heights, used_points(manifold.flags));
    let separation = least4(separations);
    let on_b = rotate(b.rotation, pick_least(separations) * points) - normal * manifold.radius;
    let on_a = on_b - normal * separation;
    let velocity = velocity_at(manifold.body_b, b, on_b) - velocity_at(manifold.body_a, a, on_a + a_to_b);
    if manifold.body_a == own_slot {
        return PlacedManifold(a, b, manifold.body_b, true, -normal, on_b + a_to_b, separation, -velocity);
    }
    return PlacedManifold(b, a, manifold.body_a, false, normal, on_a, separation, velocity);
}

// Leaves a manifold out of this tick. Its pair's slack has to be zero, so that the next tick builds it again.
fn drop_manifold(slot: u32) {
    set_manifolds_flags(slot, manifolds_flags(slot) & ~MANIFOLD_POINTS);
}
