// Makes a manifold of an imprint: a plane fixed in one body and points fixed in the other. In that form
// it stays true while the bodies move a little.
#import contact/patch

// A manifold is reused until its shapes have moved by this much of the thinner one's inner radius.
const REUSE: f32 = 0.02;
// Impulses carry over while the cosine between the old normal and the new is above this.
const SAME_CONTACT: f32 = 0.9;
// A body that has sunk by this much of its inner radius may be pushed through.
const PERIL: f32 = 0.3;

fn nearest_of(now: Points, unused: vec4f, x: f32, y: f32) -> vec4f {
    return pick_least(squared_distances(now, vec2(x, y)) + unused);
}

// Shifts load between the points, as little as it can, until its moment about their origin is `moment`. A round patch
// is reduced to other corners each time. Under a great load, the torque of moving it to them would kick the body.
fn with_moment(impulses: vec4f, points: Points, used: vec4f, moment: vec2f) -> vec4f {
    let missing = moment - vec2(dot(impulses, points.xs), dot(impulses, points.ys));
    let xs = used * (points.xs - dot(used, points.xs) / sum4(used));
    let ys = used * (points.ys - dot(used, points.ys) / sum4(used));
    // The least-squares equations are damped a little, since the points may lie in a line.
    let size = max(dot(xs, xs) + dot(ys, ys), TINY);
    let xx = dot(xs, xs) / size + 1e-3;
    let yy = dot(ys, ys) / size + 1e-3;
    let xy = dot(xs, ys) / size;
    let shift = (xs / size) * (yy * missing.x - xy * missing.y) + (ys / size) * (xx * missing.y - xy * missing.x);
    let shifted = max(impulses + shift / (xx * yy - xy * xy), vec4(0.0));
    return shifted * (sum4(impulses) / max(sum4(shifted), TINY));
}

// Hands each old point's impulse to the nearest new point. Feature ids would flicker where edges
// coincide, as they do in every tidy stack, and would lose the load of a point that goes.
fn inherit(m: ptr<function, Manifold>, old: Manifold, a: PairShape, b: PairShape, imprint: ContactPatch) {
    let swapped = old.body_a != a.shape.body;
    let side = select(1.0, -1.0, swapped);
    let old_normal = side * rotate(select(a.rotation, b.rotation, swapped), old.normal);
    if !has(old.flags, MANIFOLD_POINTS) || dot(old_normal, imprint.normal) < SAME_CONTACT {
        return;
    }
    let into_patch = transpose(frame_around(imprint.normal));
    let then = transformed(
        Points(old.xs, old.ys, old.zs),
        into_patch * rotation_matrix(select(b.rotation, a.rotation, swapped)),
        into_patch * select(vec3(0.0), a.origin - b.origin, swapped),
    );
    let now = transformed(Points(imprint.xs, imprint.ys, imprint.zs), into_patch, vec3(0.0));
    let unused = select(vec4(FAR), vec4(0.0), used_points(imprint.count));
    let heirs = mat4x4(
        nearest_of(now, unused, then.xs.x, then.ys.x),
        nearest_of(now, unused, then.xs.y, then.ys.y),
        nearest_of(now, unused, then.xs.z, then.ys.z),
        nearest_of(now, unused, then.xs.w, then.ys.w),
    );
    let moment = vec2(dot(old.normal_impulses, then.xs), dot(old.normal_impulses, then.ys));
    (*m).normal_impulses = with_moment(heirs * old.normal_impulses, now, vec4f(used_points(imprint.count)), moment);
    (*m).friction_impulse = side * old.friction_impulse;
    (*m).twist_impulse = old.twist_impulse;
    (*m).rolling_impulse = side * old.rolling_impulse;
}

fn renewed(old: Manifold, c: LocalPair, imprint: ContactPatch) -> Manifold {
    let a = c.a;
    let b = c.b;
    let n = imprint.normal;
    // The first point stays where it is, and the others rise or fall until one plane gives each its gap.
    let heights = along(Points(imprint.xs, imprint.ys, imprint.zs), n);
    let rises = (imprint.gaps - imprint.gaps.x) - (heights - heights.x);
    let risen = Points(imprint.xs + rises * n.x, imprint.ys + rises * n.y, imprint.zs + rises * n.z);
    let points = transformed(risen, rotation_matrix(conjugate(b.rotation)), vec3(0.0));
    // The first point is the deepest only to within a slope, which along a needle is more than its thickness.
    let least_gap = least4(select(vec4(FAR), imprint.gaps, used_points(imprint.count)));
    let is_sunk = least_gap < -PERIL * select(a.shape.inner_radius, b.shape.inner_radius, b.is_dynamic);

    var m: Manifold;
    m.body_a = a.shape.body;
    m.body_b = b.shape.body;
    m.color = old.color;
    m.normal = rotate(conjugate(a.rotation), n);
    m.height = heights.x - b.shape.radius - imprint.gaps.x + dot(n, b.origin - a.origin);
    m.xs = points.xs;
    m.ys = points.ys;
    m.zs = points.zs;
    m.flags = imprint.count | select(0u, MANIFOLD_A_DYNAMIC, a.is_dynamic) | select(0u, MANIFOLD_B_DYNAMIC, b.is_dynamic);
    m.flags |= select(0u, MANIFOLD_WATCHED, has(a.shape.flags | b.shape.flags, SHAPE_WATCHED));
    m.flags |= select(0u, MANIFOLD_MAY_TUNNEL, a.is_dynamic != b.is_dynamic && (is_sunk || imprint.time > 0.0));
    let begins_deep = a.is_dynamic && b.is_dynamic && imprint.gaps.x < -EMBEDDED_DEPTH * tick.margin;
    m.flags |= select(select(0u, MANIFOLD_EMBEDDED, begins_deep), old.flags & MANIFOLD_EMBEDDED, has(old.flags, MANIFOLD_POINTS));
    m.surface_velocity = rotate(compose(conjugate(a.rotation), b.rotation), b.shape.surface_velocity) - a.shape.surface_velocity;
    m.hit_speed = min(a.shape.hit_speed, b.shape.hit_speed);
    m.radius = b.shape.radius;
    m.friction = imprint.material.x;
    m.restitution = imprint.material.y;
    m.rolling_resistance = imprint.material.z;
    m.time = imprint.time;
    m.next = NO_MANIFOLD;
    m.triangle = NONE;
    m.born = select(tick.number + 1u, old.born, has(old.flags, MANIFOLD_POINTS));
    inherit(&m, old, a, b, imprint);
    return m;
}

// The points of a curved shape roll away from the contact, and would feel like corners.
fn slack_of(c: LocalPair, imprint: ContactPatch) -> f32 {
    let is_fleeting = imprint.time > 0.0 || c.a.shape.kind == SHAPE_REVOLVED || c.b.shape.kind == SHAPE_REVOLVED;
    return select(min(0.5 * tick.margin, REUSE * inner_radius_of(c)), 0.0, is_fleeting);
}
