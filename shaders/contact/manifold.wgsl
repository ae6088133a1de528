// Builds a manifold from a contact patch, and carries the old manifold's impulses over for warm starting.
//
// A manifold is a plane fixed in body a and up to four points fixed in body b. In that form it stays true while the
// bodies move a little, so it can be reused for several ticks.
#import contact/patch

// A manifold is reused until its shapes have moved by this fraction of the thinner one's inner radius.
const REUSE_DISTANCE: f32 = 0.02;
// Impulses carry over while the cosine between the old normal and the new is above this.
const SAME_CONTACT_COSINE: f32 = 0.9;
// A body that has sunk by this fraction of its inner radius is at risk of being pushed through.
const TUNNELING_DEPTH: f32 = 0.3;
// This is added to the diagonal of the equations in `with_moment`, which are singular for points in a line.
const MOMENT_DAMPING: f32 = 1e-3;

// Returns one in the component of the point nearest (x, y), and zero in the others. `penalties` rule out unused points.
fn pick_nearest(points: Points, penalties: vec4f, x: f32, y: f32) -> vec4f {
    return pick_least(squared_distances(points, vec2(x, y)) + penalties);
}

// Shifts load between the points, as little as it can, until the load's moment about the origin is `moment`. A round
// patch is reduced to four different points each time, and under a great load the torque of that change would kick the
// body.
//
// Let (x, y) be a point's offset from the centroid. The least-squares change of its impulse is  p x + q y,  where
//
//     | sum(x x)  sum(x y) | |p|
//     | sum(x y)  sum(y y) | |q|  =  the missing moment.
//
// The impulses are then clamped at zero, and scaled to their old sum. `used` is one for each point that exists.
fn with_moment(impulses: vec4f, points: Points, used: vec4f, moment: vec2f) -> vec4f {
    let missing = moment - vec2(dot(impulses, points.xs), dot(impulses, points.ys));
    let xs = used * (points.xs - dot(used, points.xs) / sum4(used));
    let ys = used * (points.ys - dot(used, points.ys) / sum4(used));
    let trace = max(dot(xs, xs) + dot(ys, ys), TINY);
    let xx = dot(xs, xs) / trace + MOMENT_DAMPING;
    let yy = dot(ys, ys) / trace + MOMENT_DAMPING;
    let xy = dot(xs, ys) / trace;
    let changes = (xs / trace) * (yy * missing.x - xy * missing.y) + (ys / trace) * (xx * missing.y - xy * missing.x);
    let changed = max(impulses + changes / (xx * yy - xy * xy), vec4(0.0));
    return changed * (sum4(impulses) / max(sum4(changed), TINY));
}

// Hands each old point's impulse to the nearest new point. Matching by feature ids would flicker where edges coincide,
// as they do in every tidy stack, and would lose the load of a point that goes.
fn inherit_impulses(
    manifold: ptr<function, Manifold>,
    old: Manifold,
    a: PairShape,
    b: PairShape,
    contact_patch: ContactPatch,
) {
    // The old manifold may have had its plane on the other body.
    let is_swapped = old.body_a != a.shape.body;
    let side = select(1.0, -1.0, is_swapped);
    let old_normal = side * rotate(select(a.rotation, b.rotation, is_swapped), old.normal);
    if !has(old.flags, MANIFOLD_POINTS) || dot(old_normal, contact_patch.normal) < SAME_CONTACT_COSINE {
        return;
    }
    // Both sets of points are compared in the plane of the new patch, from b's origin.
    let into_plane = transpose(frame_around(contact_patch.normal));
    let old_points = transformed(
        Points(old.xs, old.ys, old.zs),
        into_plane * rotation_matrix(select(b.rotation, a.rotation, is_swapped)),
        into_plane * select(vec3(0.0), a.origin - b.origin, is_swapped),
    );
    let new_points = transformed(points_of_patch(contact_patch), into_plane, vec3(0.0));
    let is_used = used_points(contact_patch.count);
    let penalties = select(vec4(FAR), vec4(0.0), is_used);
    // Column i picks the new point that takes old point i's impulse.
    let old_to_new = mat4x4(
        pick_nearest(new_points, penalties, old_points.xs.x, old_points.ys.x),
        pick_nearest(new_points, penalties, old_points.xs.y, old_points.ys.y),
        pick_nearest(new_points, penalties, old_points.xs.z, old_points.ys.z),
        pick_nearest(new_points, penalties, old_points.xs.w, old_points.ys.w),
    );
    let moment = vec2(dot(old.normal_impulses, old_points.xs), dot(old.normal_impulses, old_points.ys));
    (*manifold).normal_impulses = with_moment(old_to_new * old.normal_impulses, new_points, vec4f(is_used), moment);
    (*manifold).friction_impulse = side * old.friction_impulse;
    (*manifold).twist_impulse = old.twist_impulse;
    (*manifold).rolling_impulse = side * old.rolling_impulse;
}

// Returns a new manifold's flags, whose low bits count its points.
fn manifold_flags(old_flags: u32, local: LocalPair, contact_patch: ContactPatch) -> u32 {
    let a = local.a;
    let b = local.b;
    var flags = contact_patch.count;
    flags |= select(0u, MANIFOLD_A_DYNAMIC, a.is_dynamic);
    flags |= select(0u, MANIFOLD_B_DYNAMIC, b.is_dynamic);
    flags |= select(0u, MANIFOLD_STREAMED, has(a.shape.flags | b.shape.flags, SHAPE_STREAMED));

    // The first point is only nearly the deepest (see `DEPTH_WEIGHTS`). Along a needle the difference can be more than
    // its thickness, so every gap is looked at.
    let min_gap = least4(select(vec4(FAR), contact_patch.gaps, used_points(contact_patch.count)));
    let is_sunk = min_gap < -TUNNELING_DEPTH * select(a.shape.inner_radius, b.shape.inner_radius, b.is_dynamic);
    flags |= select(0u, MANIFOLD_MAY_TUNNEL, has_obstacle(local) && (is_sunk || contact_patch.time > 0.0));

    // A contact is embedded if its bodies were placed inside each other, so only one that begins deep is marked. One
    // that goes on keeps the state that the solver left it in.
    let begins_deep = a.is_dynamic && b.is_dynamic && contact_patch.gaps.x < -EMBEDDED_DEPTH * tick.margin;
    let embedded_if_new = select(0u, MANIFOLD_EMBEDDED, begins_deep);
    let kept = MANIFOLD_EMBEDDED | MANIFOLD_OVERLOADED | MANIFOLD_OF_STACK;
    return flags | select(embedded_if_new, old_flags & kept, has(old_flags, MANIFOLD_POINTS));
}

// Returns the manifold that replaces `old`, whose colour and impulses it takes over. `old` may have no points.
fn build_manifold(old: Manifold, local: LocalPair, contact_patch: ContactPatch) -> Manifold {
    let a = local.a;
    let b = local.b;
    let normal = contact_patch.normal;
    // The first point stays where it is. The others move along the normal until one plane gives each point its gap.
    let heights = heights_along(points_of_patch(contact_patch), normal);
    let rises = (contact_patch.gaps - contact_patch.gaps.x) - (heights - heights.x);
    let adjusted = Points(
        contact_patch.xs + rises * normal.x,
        contact_patch.ys + rises * normal.y,
        contact_patch.zs + rises * normal.z,
    );
    let points = transformed(adjusted, rotation_matrix(conjugate(b.rotation)), vec3(0.0));
    let b_to_a = compose(conjugate(a.rotation), b.rotation);

    var manifold: Manifold;
    manifold.body_a = a.shape.body;
    manifold.body_b = b.shape.body;
    manifold.color = old.color;
    manifold.normal = rotate(conjugate(a.rotation), normal);
    manifold.height = heights.x - b.shape.radius - contact_patch.gaps.x + dot(normal, b.origin - a.origin);
    manifold.xs = points.xs;
    manifold.ys = points.ys;
    manifold.zs = points.zs;
    manifold.flags = manifold_flags(old.flags, local, contact_patch);
    manifold.surface_velocity = rotate(b_to_a, b.shape.surface_velocity) - a.shape.surface_velocity;
    manifold.hit_speed = min(a.shape.hit_speed, b.shape.hit_speed);
    manifold.radius = b.shape.radius;
    manifold.friction = contact_patch.material.x;
    manifold.rebound = contact_patch.material.y;
    manifold.rolling_resistance = contact_patch.material.z;
    manifold.time = contact_patch.time;
    manifold.next = NO_MANIFOLD;
    manifold.triangle = NONE;
    manifold.first_tick = select(tick.number + 1u, old.first_tick, has(old.flags, MANIFOLD_POINTS));
    inherit_impulses(&manifold, old, a, b, contact_patch);
    return manifold;
}

// Returns how far the shapes may move past each other before the manifold is built again. A speculative manifold holds
// for one tick only. So does that of a cylinder or a cone, whose points roll away from the contact and would feel like
// corners.
fn slack_of(local: LocalPair, contact_patch: ContactPatch) -> f32 {
    let is_for_one_tick = contact_patch.time > 0.0
        || local.a.shape.kind == SHAPE_REVOLVED
        || local.b.shape.kind == SHAPE_REVOLVED;
    return select(min(0.5 * tick.margin, REUSE_DISTANCE * inner_radius_of(local)), 0.0, is_for_one_tick);
}
