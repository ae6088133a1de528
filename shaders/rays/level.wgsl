// A ray from the origin against a level.
#import geometry/level

struct LevelHit {
    axis: Axis,
    // NONE for a miss.
    triangle: u32,
    visits: u32,
}

// Seen along the ray, the origin has to be within each edge. An edge is a few roundings wide, so that no
// ray slips between two triangles.
fn pierces(t: Convex, frame: mat3x3f) -> bool {
    let corner = t.position;
    let a = (corner * frame).xy;
    let b = ((corner + t.axes[0]) * frame).xy;
    let c = ((corner + t.axes[1]) * frame).xy;
    let areas = vec3(a.x, b.x, c.x) * vec3(b.y, c.y, a.y) - vec3(a.y, b.y, c.y) * vec3(b.x, c.x, a.x);
    let widths = 5e-7 * (length(t.position) + length(t.axes[0]) + length(t.axes[1])) * vec3(distance(a, b), distance(b, c), distance(c, a));
    return all(areas <= widths) || all(areas >= -widths);
}

fn ray_to_level(l: Level, direction: vec3f, reach: f32) -> LevelHit {
    let frame = frame_around(direction);
    var trail = trail_of(l, direction, 0.0);
    var best = LevelHit(Axis(vec3(0.0), reach), NONE, 0u);
    for (var first = follow(l, &trail, reach); first != NONE; first = follow(l, &trail, best.axis.separation)) {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(l, place);
            let t = triangle_core(l, corners.points);
            let normal = side_toward(l, t, vec3(0.0)) * t.axes[2];
            let closing = -dot(normal, direction);
            let distance = -dot(normal, t.position) / max(closing, 1e-6);
            if corners.exist.x && closing > 1e-6 && distance <= best.axis.separation && pierces(t, frame) {
                best = LevelHit(Axis(normal, distance), triangle_numbers(l, place).x, 0u);
            }
        }
    }
    best.visits = trail.visits;
    return best;
}
