// Gives up a fast body's manifolds beyond its first impact, which the solver would otherwise push on before it found out.
// It also gives up those with an edge that is flush with the plane on which the body lands.
#import common/landing
#import common/position
#import continuous/impacts
#import geometry/graze

#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion

fn is_late(body: u32, time: f32) -> bool {
    return bitcast<u32>(time) > ~atomicLoad(&claims[body].first_impact);
}

// How far the highest of a manifold's points on a level is above the other body's origin, along `up`. The points belong to
// that body. They go along its path to the meeting, and from there onto the level's plane.
fn top_of_patch(m: Manifold, normal: vec3f, up: vec3f) -> f32 {
    let b = bodies_at(m.body_b);
    let points = mat3x4(m.xs, m.ys, m.zs);
    let shift = (motions_linear(m.body_b) - motions_linear(m.body_a)) * (m.time * tick.dt);
    let apart = between(bodies_at(m.body_a), b) + shift;
    let gaps = points * rotate(conjugate(b.rotation), normal) + (dot(apart, normal) - m.height);
    let heights = points * rotate(conjugate(b.rotation), up) + dot(shift, up) - gaps * dot(normal, up);
    return -least4(select(vec4(FAR), -heights, used_points(m.flags)));
}

// Whether a convex shape has a face in a body's landing plane, and so lies wholly under that.
fn has_face_in(plane: u32, tile: Shape, rider: Body) -> bool {
    let body = bodies_at(tile.body);
    let core = convex(tile, between(rider, body), body.rotation);
    let up = landing_normal(plane);
    let face = face_near(core, up);
    return dot(face, up) > NEARLY_OF_THE_FACE && is_in_landing_plane(plane, dot(support(core, face), face) + tile.radius);
}

fn is_at_flush_edge(pair: Pair, m: Manifold) -> bool {
    let is_a_rider = has(m.flags, MANIFOLD_A_DYNAMIC);
    if is_a_rider == has(m.flags, MANIFOLD_B_DYNAMIC) || !has(m.flags, MANIFOLD_POINTS) {
        return false;
    }
    let rider = select(m.body_b, m.body_a, is_a_rider);
    let plane = atomicLoad(&claims[rider].landing);
    if plane == 0u || !has(atomicLoad(&claims[rider].votes), VOTE_AT_EDGE) {
        return false;
    }
    let up = landing_normal(plane);
    let normal = rotate(bodies_rotation(m.body_a), m.normal);
    if dot(select(normal, -normal, is_a_rider), up) > NEARLY_OF_THE_FACE {
        return false;
    }
    let tile = shapes_at(select(pair.a, pair.b, shapes_at(pair.a).body == rider));
    if tile.kind == SHAPE_CONCAVE {
        return is_in_landing_plane(plane, top_of_patch(m, normal, up));
    }
    return has_face_in(plane, tile, bodies_at(rider));
}

fn visit(pair: Pair, slot: u32, m: Manifold) {
    let is_beyond_first = m.time > 0.0 && (is_late(m.body_a, m.time) || is_late(m.body_b, m.time));
    if is_beyond_first || is_at_flush_edge(pair, m) {
        set_manifolds_flags(slot, 0u);
    }
}
