// Where a tilted cylinder or cone bears on a surface while it spins.
//
// The solver moves a contact point in a straight line through the tick. But the lowest point of a wobbling disc runs
// round its rim, so the rim beside the point would sink, further in each tick. The point therefore keeps its gap and
// moves to where the lowest point is half way through the tick. By the midpoint rule, the solver then finds the right
// gap at the end. More points on the rim would do that too, but would feel like corners to a wheel that rolls.
#import geometry/outline
#import contact/local_pair

// A cosine. A point is on the lowest side edge if it lies this nearly below the axis.
const ON_LOWEST_EDGE: f32 = 0.999;
// A cosine. If the lowest point would go further round than this, the cap is falling flat and not wobbling.
const FURTHEST_LEAD: f32 = 0.3;

// The way from an axis to the lowest point of a rim about it.
fn downward_from(axis: vec3f, up: vec3f) -> vec3f {
    return direction_or(axis * dot(axis, up) - up, vec3(0.0));
}

// `points` are on b, from its origin and as they lie at `time`. `normal` is that of a's plane.
fn led_along_rim(c: LocalPair, points: Points, normal: vec3f, time: f32) -> Points {
    let turn = 0.5 * (1.0 - time) * (c.b.turn - c.a.turn);
    if all(turn == vec3(0.0)) {
        return points;
    }
    let b = b_at(c, time);
    let rotation = rotation_by(turn);
    let axis = b.axes[1];
    let later_axis = rotate(rotation, axis);
    let down = downward_from(axis, normal);
    let later_down = downward_from(later_axis, normal);

    // Each point's distance from the axis, its place along that, and how far below that it is.
    let to_origin = c.b.origin + time * c.travel - b.position;
    let local = transformed(points, transpose(b.axes), to_origin * b.axes);
    let radii = sqrt(local.xs * local.xs + local.zs * local.zs);
    let depths = local.xs * dot(down, b.axes[0]) + local.zs * dot(down, b.axes[2]);
    let is_led = (depths >= ON_LOWEST_EDGE * radii) & vec4(dot(down, later_down) > FURTHEST_LEAD);

    // The lever from the centre of mass changes in three parts: out to the rim, along the axis, and to the shape's middle.
    let lever = b.position - time * c.travel - c.b.pivot;
    let changes = mat3x3(later_down - down, later_axis - axis, rotate(rotation, lever) - lever);
    let rises = normal * changes;
    let level_changes = changes - mat3x3(normal * rises.x, normal * rises.y, normal * rises.z);
    let leads = transformed(Points(radii, local.ys, vec4(1.0)), level_changes, vec3(0.0));
    return Points(
        select(points.xs, points.xs + leads.xs, is_led),
        select(points.ys, points.ys + leads.ys, is_led),
        select(points.zs, points.zs + leads.zs, is_led),
    );
}
