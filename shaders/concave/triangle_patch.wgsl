// The contact patch of a convex shape on one triangle, with ghost contacts corrected.
#import geometry/clip
#import concave/ghosts
#import concave/reach
#import contact/advancement
#import contact/patch

// Returns a patch of one point, or of none if `has_point` is false, with its plane on the triangle.
fn point_patch(triangle: Convex, point: vec3f, normal: vec3f, has_point: bool) -> PlanePatch {
    let height = largest(normal * corners_of_triangle(triangle));
    let in_frame = point * frame_around(normal);
    let points = Points(in_frame.xxxx, in_frame.yyyy, in_frame.zzzz - height);
    return PlanePatch(false, normal, height, ReducedPoints(points, select(0u, 1u, has_point)));
}

// Returns the same contact with its plane on the other core. Each point drops onto the old plane, and keeps its gap.
fn with_plane_on_other_core(found: PlanePatch) -> PlanePatch {
    let points = found.reduced.points;
    let on_plane = Points(points.xs, points.ys, vec4(0.0));
    let turned = transformed(on_plane, transpose(frame_around(-found.normal)) * frame_around(found.normal), vec3(0.0));
    let height = -found.height - points.zs.x;
    let reduced = ReducedPoints(Points(turned.xs, turned.ys, points.zs), found.reduced.count);
    return PlanePatch(false, -found.normal, height, reduced);
}

// Whether the segment from `tail`, in front of the triangle, to `head` goes through the triangle.
fn pierces(surface: Surface, tail: vec3f, head: vec3f) -> bool {
    let corners = corners_of_triangle(surface.triangle);
    let tail_height = dot(tail - surface.triangle.position, surface.front);
    let head_height = dot(head - surface.triangle.position, surface.front);
    let crossing = mix(tail, head, saturate(tail_height / max(tail_height - head_height, TINY)));
    let edges = edges_of_triangle(corners);
    let areas = mat3x3(
        cross(edges[0], crossing - corners[0]),
        cross(edges[1], crossing - corners[1]),
        cross(edges[2], crossing - corners[2]),
    );
    return head_height < 0.0 && all(surface.triangle.axes[2] * areas >= vec3(0.0));
}

// Follows the way from `start` to `end`, and stops at the first edge past which the surface ends or falls away.
fn clipped_at_ledges(surface: Surface, start: vec3f, end: vec3f) -> vec3f {
    let wings = surface.wings;
    let corners = corners_of_triangle(surface.triangle);
    let outward = outward_from(edges_of_triangle(corners), surface.triangle.axes[2]);
    let to_edges = vec3(
        dot(corners[0] - start, outward[0]),
        dot(corners[1] - start, outward[1]),
        dot(corners[2] - start, outward[2]),
    );
    let travel = (end - start) * outward;
    let wing_lengths = vec3(length(wings[0]), length(wings[1]), length(wings[2]));
    let is_ledge = !surface.has_wing | (surface.front * wings < -LEAN_TOLERANCE * wing_lengths);
    let fractions = select(vec3(1.0), to_edges / max(travel, vec3(TINY)), is_ledge & (travel > vec3(0.0)));
    return mix(start, end, saturate(-largest(-fractions)));
}

// A rod that is driven through the ground at a slant has its tip under a triangle that it does not touch, and no face
// over the triangle that it does touch. So the triangle that the segment from its inner centre to its tip goes through
// takes the tip as its deepest point.
fn with_buried_tip(found: PlanePatch, surface: Surface, b: PairShape) -> PlanePatch {
    let lowest = support(b.convex, -surface.front);
    if !pierces(surface, inner_center_of(b), lowest - surface.front * b.shape.radius) {
        return found;
    }
    let tip = clipped_at_ledges(surface, inner_center_of(b), lowest);
    if found.reduced.count == 0u {
        return point_patch(surface.triangle, tip, surface.front, true);
    }
    let point = tip * frame_around(found.normal) - vec3(0.0, 0.0, found.height);
    let old = found.reduced.points;
    let min_gain = min(0.1 * tick.slop, 0.5 * b.shape.inner_radius);
    var deeper = found;
    if point.z < old.zs.x - min_gain {
        // The tip goes first, and a fourth old point drops out.
        let points = Points(vec4(point.x, old.xs.xyz), vec4(point.y, old.ys.xyz), vec4(point.z, old.zs.xyz));
        deeper.reduced = ReducedPoints(points, min(found.reduced.count + 1u, 4u));
    }
    return deeper;
}

// Shape a of `local` has to be the triangle, which is stored at `place` and has the local corners `corners`.
fn triangle_patch(
    local: LocalPair,
    concave: ConcaveShape,
    place: u32,
    corners: mat3x3f,
    swept: SweepResult,
) -> ContactPatch {
    let triangle = core_a_at(local, swept.time);
    let b = core_b_at(local, swept.time);
    let inner_radius = local.b.shape.inner_radius;
    let front = side_toward(concave, local.a.convex, inner_center_of(local.b)) * triangle.axes[2];
    let wings = triangle_wings(concave, place);
    let scale = concave.scale;
    let scaled_axes = mat3x3(concave.axes[0] * scale.x, concave.axes[1] * scale.y, concave.axes[2] * scale.z);
    let rotation = rotation_matrix(rotation_by(swept.time * local.a.delta_rotation));
    let surface = Surface(triangle, front, rotation * scaled_axes * (wings.points - corners), wings.exist);

    let alignment = dot(swept.axis.normal, front);
    let is_on_face = alignment > FACE_COSINE;
    // The shortest way out for a lopsided shape can be through the back, though its inner centre is in front.
    let is_backward = alignment < -FACE_COSINE;
    let is_real = is_on_face || (!is_backward && !is_ghost(surface, b, swept.axis, local.travel, inner_radius));
    // A ghost is pushed out along the triangle's normal instead, and only where it lies over the triangle.
    let normal = select(front, swept.axis.normal, is_real && !is_on_face);
    var found = point_patch(triangle, b.position, normal, is_real);
    if b.kind != SHAPE_SPHERE {
        let margin = tick.margin + speculative_distance(local, normal);
        found = clipped_patch(triangle, b, normal, is_real, margin, tolerance_of(local));
    }
    if found.is_flipped {
        found = with_plane_on_other_core(found);
    }
    // A shape that barely touches a corner from the side may reach far under its plane, and must not be thrown out.
    let barely_touches = swept.axis.separation > -min(2.0 * tick.slop, 0.5 * inner_radius);
    if !is_real && barely_touches && found.reduced.points.zs.x - b.radius < -tick.margin {
        found.reduced.count = 0u;
    }
    if !is_real && swept.start_gap < 0.0 {
        found = with_buried_tip(found, surface, local.b);
    }
    return contact_patch_of(local, found, swept.time);
}
