// One invocation per pair, before the solver: see `continuous/impacts`. It reads the pair's manifolds, shapes and
// bodies, and each body's first impact and landing plane in `claims`. It writes the flags of two sorts of manifold,
// to take their points away:
//
// - A speculative manifold that lies beyond a body's first impact. The solver would push on it, though the body never
//   gets there.
// - A manifold with an edge that is flush with the plane on which the body lands: see `common/landing`.
#import common/landing
#import common/position
#import continuous/impacts
#import geometry/graze

#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion

fn is_after_first_impact(body: u32, time: f32) -> bool {
    return bitcast<u32>(time) > ~atomicLoad(&claims[body].first_impact);
}

// Returns how far along `up` the highest contact point on a concave shape lies above the origin of the other body, b.
// The manifold's points belong to b. They go along its path to the meeting, and from there onto the manifold's plane.
fn top_of_patch(manifold: Manifold, normal: vec3f, up: vec3f) -> f32 {
    let b = bodies_at(manifold.body_b);
    let points = mat3x4(manifold.xs, manifold.ys, manifold.zs);
    let travel = (motions_linear(manifold.body_b) - motions_linear(manifold.body_a)) * (manifold.time * tick.dt);
    let a_to_b = between(bodies_at(manifold.body_a), b) + travel;
    let gaps = points * rotate(conjugate(b.rotation), normal) + (dot(a_to_b, normal) - manifold.height);
    let heights = points * rotate(conjugate(b.rotation), up) + dot(travel, up) - gaps * dot(normal, up);
    return -least4(select(vec4(FAR), -heights, used_points(manifold.flags)));
}

// Whether a convex obstacle has a face in a body's landing plane, and so lies wholly under that plane.
fn has_face_in(plane: u32, obstacle: Shape, mover: Body) -> bool {
    let body = bodies_at(obstacle.body);
    let core = convex(obstacle, between(mover, body), body.rotation);
    let up = landing_normal(plane);
    let face = nearest_face_normal(core, up);
    return dot(face, up) > NEARLY_OF_THE_FACE
        && is_in_landing_plane(plane, dot(support(core, face), face) + obstacle.radius);
}

// The "mover" is the dynamic body, and the "obstacle" is the static or kinematic shape.
fn is_at_flush_edge(pair: Pair, manifold: Manifold) -> bool {
    let mover_is_a = has(manifold.flags, MANIFOLD_A_DYNAMIC);
    if mover_is_a == has(manifold.flags, MANIFOLD_B_DYNAMIC) || !has(manifold.flags, MANIFOLD_POINTS) {
        return false;
    }
    let mover = select(manifold.body_b, manifold.body_a, mover_is_a);
    let plane = atomicLoad(&claims[mover].landing);
    if plane == 0u || !has(atomicLoad(&claims[mover].votes), VOTE_AT_EDGE) {
        return false;
    }
    // A contact along the plane's own normal is the landing itself.
    let up = landing_normal(plane);
    let normal = rotate(bodies_rotation(manifold.body_a), manifold.normal);
    if dot(select(normal, -normal, mover_is_a), up) > NEARLY_OF_THE_FACE {
        return false;
    }
    let obstacle = shapes_at(select(pair.a, pair.b, shapes_at(pair.a).body == mover));
    if obstacle.kind == SHAPE_CONCAVE {
        return is_in_landing_plane(plane, top_of_patch(manifold, normal, up));
    }
    return has_face_in(plane, obstacle, bodies_at(mover));
}

fn visit(pair: Pair, slot: u32, manifold: Manifold) {
    let time = manifold.time;
    let is_never_reached = time > 0.0
        && (is_after_first_impact(manifold.body_a, time) || is_after_first_impact(manifold.body_b, time));
    if is_never_reached || is_at_flush_edge(pair, manifold) {
        set_manifolds_flags(slot, manifold.flags & ~MANIFOLD_POINTS);
    }
}
