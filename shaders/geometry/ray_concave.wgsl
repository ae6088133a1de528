// A ray from the origin against a level. Each triangle has the skin that `geometry/ray` describes, so no ray slips
// between two.
#import geometry/concave
#import geometry/ray

struct LevelHit {
    axis: Axis,
    // NONE for a miss.
    triangle: u32,
    visits: u32,
}

fn clipped_by_edge(span: Span, corner: vec3f, outward: vec3f, direction: vec3f, skin: vec3f) -> Span {
    let normal = direction_or(outward, vec3(0.0));
    return clipped(span, normal, dot(normal, corner), direction, skin);
}

// `normal` is that of the solid side.
fn ray_to_triangle(t: Convex, normal: vec3f, direction: vec3f, skin: vec3f) -> Axis {
    let u = t.axes[0];
    let v = t.axes[1];
    let closing = -dot(normal, direction);
    // The box cuts off the long tip that the skins of its edges give a sliver.
    let bounds = Bounds(t.position + min(min(u, v), vec3(0.0)), t.position + max(max(u, v), vec3(0.0)));
    if closing < -RAY_GRAZING || !crosses(widen(bounds, skin), vec3(0.0), reciprocal(direction), FAR) {
        return MISS;
    }
    let depth = dot(normal, t.position);
    var span = clipped(whole_ray(direction), normal, depth, direction, skin);
    span = clipped(span, -normal, -depth, direction, skin);
    span = clipped_by_edge(span, t.position, cross(u, t.axes[2]), direction, skin);
    span = clipped_by_edge(span, t.position + u, cross(v - u, t.axes[2]), direction, skin);
    span = clipped_by_edge(span, t.position, cross(t.axes[2], v), direction, skin);
    if span.start > span.end {
        return MISS;
    }
    if closing > RAY_GRAZING {
        return Axis(normal, max(-depth / closing, span.start));
    }
    // A ray in the triangle's plane meets its edge, where a neighbour that faces the ray is to come first.
    let hit = hit_of(span);
    return Axis(hit.normal, hit.separation + select(0.0, skin_along(skin, direction), hit.separation > 0.0));
}

fn ray_to_concave(l: ConcaveShape, direction: vec3f, reach: f32, skin: vec3f) -> LevelHit {
    var trail = begin_traversal(l, direction, length(skin));
    var best = LevelHit(Axis(vec3(0.0), reach), NONE, 0u);
    for (var first = next_leaf(l, &trail, reach); first != NONE; first = next_leaf(l, &trail, best.axis.separation)) {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(l, place);
            let t = triangle_core(l, corners.points);
            let front = sign(l.scale.x * l.scale.y * l.scale.z) * t.axes[2];
            let is_flipped = has(l.flags, CONCAVE_TWO_SIDED) && dot(front, direction) > 0.0;
            let hit = ray_to_triangle(t, select(front, -front, is_flipped), direction, skin);
            if corners.exist.x && hit.separation <= best.axis.separation {
                let number = triangle_numbers(l, place).x;
                if hit.separation < best.axis.separation || number < best.triangle {
                    best = LevelHit(hit, number, 0u);
                }
            }
        }
    }
    best.visits = trail.visits;
    return best;
}
