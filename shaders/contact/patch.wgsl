// Turns the points that clipping found, at any time in the tick, into a contact patch: points on body b, with their
// gaps as the tick starts. This file also has the rule for one-way shapes.
#import geometry/outline
#import contact/local_pair
#import contact/material
#import contact/rim
#import types/concave

// Returns the dot product of each point with a direction.
fn heights_along(points: Points, direction: vec3f) -> vec4f {
    return points.xs * direction.x + points.ys * direction.y + points.zs * direction.z;
}

fn points_of_patch(contact_patch: ContactPatch) -> Points {
    return Points(contact_patch.xs, contact_patch.ys, contact_patch.zs);
}

// Returns how much further than the margin a point may be from the plane, and still be kept. This is the most that the
// point can close in this tick, less the half of the inner radius that a slow pair is allowed to sink.
fn speculative_distance(local: LocalPair, normal: vec3f) -> f32 {
    return max(local.a.swing + local.b.swing - dot(local.travel, normal) - 0.5 * inner_radius_of(local), 0.0);
}

// `found` is where the shapes meet at `time`, and its plane has to be a's.
//
// The points keep the lever arms that they have at `time`. The solver moves them in straight lines, so each gets the
// starting gap that makes its line pass through the gap that was found:
//
//     gap(0) = gap(time) - time (n . v)
//
// where n is the normal and v is how far the point moves past a in a whole tick.
fn contact_patch_of(local: LocalPair, found: PlanePatch, time: f32) -> ContactPatch {
    let a = local.a;
    let b = local.b;
    let normal = found.normal;
    let offset = normal * found.height - b.origin - time * local.travel;
    var points = transformed(found.reduced.points, frame_around(normal), offset);
    if CURVED && b.shape.kind == SHAPE_REVOLVED {
        points = advanced_along_rim(local, points, normal, time);
    }
    // A rotation w moves a point with the lever arm r along the normal by  n . (w x r) = (n x w) . r.
    let tilt_a = cross(normal, a.delta_rotation);
    let tilt_b = cross(normal, b.delta_rotation);
    let opening_at_origin = dot(normal, local.travel)
        + dot(tilt_b, b.origin - b.center_of_mass)
        - dot(tilt_a, b.origin + time * local.travel - a.center_of_mass);
    let openings = opening_at_origin + heights_along(points, tilt_b - tilt_a);
    let gaps = found.reduced.points.zs - a.shape.radius - b.shape.radius - time * openings;
    return ContactPatch(normal, time, points.xs, points.ys, points.zs, gaps, vec3(0.0), found.reduced.count);
}

// Whether a one-way shape ignores this contact. It does if the normal points the wrong way. It also ignores a deep
// overlap that had no contact before, since a shape that is on its way through has to come clear before it is held.
fn passes_one_way(local: LocalPair, contact_patch: ContactPatch, had_contact: bool) -> bool {
    if (local.a.shape.one_way | local.b.shape.one_way) == 0u {
        return false;
    }
    let out_of_a = rotate(conjugate(local.a.rotation), contact_patch.normal);
    let out_of_b = rotate(conjugate(local.b.rotation), -contact_patch.normal);
    return is_wrong_way(local.a.shape, out_of_a)
        || is_wrong_way(local.b.shape, out_of_b)
        || (!had_contact && contact_patch.gaps.x < -tick.margin);
}
