// A ray from the origin against a concave shape. Each triangle has the skin that `geometry/ray` describes, so no ray
// slips between two.
#import geometry/concave
#import geometry/ray

struct ConcaveHit {
    crossing: Crossing,
    // The number of the triangle, or NONE for a miss.
    triangle: u32,
    // How many nodes the cast visited.
    visits: u32,
}

fn clipped_by_edge(span: RaySpan, corner: vec3f, outward: vec3f, direction: vec3f, skin: vec3f) -> RaySpan {
    let normal = direction_or(outward, vec3(0.0));
    return clipped_span(span, normal, dot(normal, corner), direction, skin);
}

// Casts at a triangle as at a polytope with no thickness. `normal` is that of the triangle's solid side.
fn ray_to_triangle(triangle: Convex, normal: vec3f, direction: vec3f, skin: vec3f) -> Crossing {
    let corner = triangle.position;
    let u = triangle.axes[0];
    let v = triangle.axes[1];
    let closing = -dot(normal, direction);
    // The box cuts off the long tip that the skins of its edges give a sliver.
    let bounds = Bounds(corner + min(min(u, v), vec3(0.0)), corner + max(max(u, v), vec3(0.0)));
    if closing < -RAY_GRAZING || !ray_hits_bounds(widen(bounds, skin), vec3(0.0), reciprocal(direction), FAR) {
        return MISS;
    }
    let depth = dot(normal, corner);
    var span = clipped_span(whole_ray(direction), normal, depth, direction, skin);
    span = clipped_span(span, -normal, -depth, direction, skin);
    span = clipped_by_edge(span, corner, cross(u, triangle.axes[2]), direction, skin);
    span = clipped_by_edge(span, corner + u, cross(v - u, triangle.axes[2]), direction, skin);
    span = clipped_by_edge(span, corner, cross(triangle.axes[2], v), direction, skin);
    if span.start > span.end {
        return MISS;
    }
    if closing > RAY_GRAZING {
        return Crossing(normal, max(-depth / closing, span.start));
    }
    // A ray in the triangle's plane meets an edge. That hit is moved further along the ray by the skin's thickness, so
    // that a neighbouring triangle which faces the ray comes first.
    let at_edge = crossing_of(span);
    let delay = select(0.0, skin_along(skin, direction), at_edge.distance > 0.0);
    return Crossing(at_edge.normal, at_edge.distance + delay);
}

// Returns the nearest hit within `reach`. Among triangles at one distance the lowest number wins.
fn ray_to_concave(concave: ConcaveShape, direction: vec3f, reach: f32, skin: vec3f) -> ConcaveHit {
    var traversal = begin_traversal(concave, direction, length(skin));
    var best = ConcaveHit(Crossing(vec3(0.0), reach), NONE, 0u);
    var first = next_leaf(concave, &traversal, reach);
    while first != NONE {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(concave, place);
            let triangle = triangle_core(concave, corners.points);
            let front = winding_of(concave) * triangle.axes[2];
            let is_from_behind = has(concave.flags, CONCAVE_TWO_SIDED) && dot(front, direction) > 0.0;
            let crossing = ray_to_triangle(triangle, select(front, -front, is_from_behind), direction, skin);
            if corners.exist.x && crossing.distance <= best.crossing.distance {
                let number = triangle_ids(concave, place).number;
                if crossing.distance < best.crossing.distance || number < best.triangle {
                    best = ConcaveHit(crossing, number, 0u);
                }
            }
        }
        first = next_leaf(concave, &traversal, best.crossing.distance);
    }
    best.visits = traversal.visits;
    return best;
}
