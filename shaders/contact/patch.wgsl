// From a patch, found anywhere along the tick, to its imprint on body b as the tick starts.
#import geometry/outline
#import contact/local_pair
#import contact/rim
#import types/level

fn along(points: Points, direction: vec3f) -> vec4f {
    return points.xs * direction.x + points.ys * direction.y + points.zs * direction.z;
}

// How much further than the margin a point may be from the plane, and yet reach it in this tick.
fn lookahead(c: LocalPair, normal: vec3f) -> f32 {
    return max(c.a.swing + c.b.swing - dot(c.travel, normal) - 0.5 * inner_radius_of(c), 0.0);
}

// The plane has to be a's. The points keep the levers that they have at `time`, and get the gaps that the
// solver, moving them in straight lines, will have closed by then.
fn contact_patch_of(c: LocalPair, found: Patch, time: f32) -> ContactPatch {
    let n = found.normal;
    var points = transformed(found.reduced.points, frame_around(n), n * found.height - c.b.origin - time * c.travel);
    if CURVED && c.b.shape.kind == SHAPE_REVOLVED {
        points = led_along_rim(c, points, n, time);
    }
    let levers = mat2x3(cross(n, c.a.turn), cross(n, c.b.turn));
    let of_origin = dot(n, c.travel) + dot(levers[1], c.b.origin - c.b.pivot) - dot(levers[0], c.b.origin + time * c.travel - c.a.pivot);
    let parting = of_origin + along(points, levers[1] - levers[0]);
    let gaps = found.reduced.points.zs - c.a.shape.radius - c.b.shape.radius - time * parting;
    return ContactPatch(n, time, points.xs, points.ys, points.zs, gaps, vec3(0.0), found.reduced.count);
}

// Each is friction, restitution and rolling resistance.
fn material_of(shape: Shape) -> vec3f {
    return vec3(shape.friction, shape.restitution, shape.rolling_resistance);
}

fn mixed_material(a: vec3f, b: vec3f) -> vec3f {
    return vec3(sqrt(a.x) * sqrt(b.x), max(a.yz, b.yz));
}

// What is still on its way through a one-way shape has to come clear before it is held.
fn is_let_through(c: LocalPair, imprint: ContactPatch, was_held: bool) -> bool {
    if (c.a.shape.one_way | c.b.shape.one_way) == 0u {
        return false;
    }
    let out_of_a = rotate(conjugate(c.a.rotation), imprint.normal);
    let out_of_b = rotate(conjugate(c.b.rotation), -imprint.normal);
    return is_wrong_way(c.a.shape, out_of_a) || is_wrong_way(c.b.shape, out_of_b) || (!was_held && imprint.gaps.x < -tick.margin);
}
