// Where a tilted cylinder or cone bears on a surface while it spins.
//
// The solver moves a contact point in a straight line through the tick. But the lowest point of a wobbling disc runs
// round its rim, so the rim beside the point would sink, further in each tick. The point therefore keeps its gap and
// moves to where the lowest point is half way through the tick. By the midpoint rule, the solver then finds the right
// gap at the end. More points on the rim would do that too, but would feel like corners to a wheel that rolls.
#import geometry/outline
#import contact/local_pair

// A point counts as on the lowest side edge if the cosine between its direction from the axis and "down" is over this.
// Where a mesh's edge cuts the rim within this angle, the cut is almost as deep as the lowest point, and may take its
// place when the triangles' contacts are merged. So it has to move too.
const LOWEST_EDGE_COSINE: f32 = 0.98;
// If the lowest point would go round by an angle whose cosine is under this, the cap is falling flat and not wobbling.
const MAX_ADVANCE_COSINE: f32 = 0.3;
// A point within this fraction of a cone's radius from its axis is its apex, which `solve/carrier` follows.
const APEX_RADIUS: f32 = 1e-3;

// Returns the direction from an axis to the lowest point of a rim about it.
fn downward_from(axis: vec3f, up: vec3f) -> vec3f {
    return direction_or(axis * dot(axis, up) - up, vec3(0.0));
}

// `points` lie on b, count from its body's origin, and are as they lie at `time`. `normal` is that of a's plane.
fn advanced_along_rim(local: LocalPair, points: Points, normal: vec3f, time: f32) -> Points {
    let half_rotation = 0.5 * (1.0 - time) * (local.b.delta_rotation - local.a.delta_rotation);
    if all(half_rotation == vec3(0.0)) {
        return points;
    }
    let b = core_b_at(local, time);
    let rotation = rotation_by(half_rotation);
    let axis = b.axes[1];
    let later_axis = rotate(rotation, axis);
    let down = downward_from(axis, normal);
    let later_down = downward_from(later_axis, normal);

    // Only the points on the lowest side edge move. Their depth below the axis is their whole distance from it.
    let to_origin = local.b.origin + time * local.travel - b.position;
    let in_core = transformed(points, transpose(b.axes), to_origin * b.axes);
    let radii = sqrt(in_core.xs * in_core.xs + in_core.zs * in_core.zs);
    let depths = in_core.xs * dot(down, b.axes[0]) + in_core.zs * dot(down, b.axes[2]);
    let is_apex = radii <= vec4(APEX_RADIUS * local.b.shape.extent.x);
    let is_on_lowest_edge = (depths >= LOWEST_EDGE_COSINE * radii) & !is_apex;
    let advances = is_on_lowest_edge & vec4(dot(down, later_down) > MAX_ADVANCE_COSINE);

    // A point's lever arm is  radius * down + y * axis + lever,  where `lever` leads from the centre of mass to the
    // core. The columns of `changes` are how those three vectors change. Only the change within the plane is applied.
    let lever = b.position - time * local.travel - local.b.center_of_mass;
    let changes = mat3x3(later_down - down, later_axis - axis, rotate(rotation, lever) - lever);
    let rises = normal * changes;
    let changes_in_plane = changes - mat3x3(normal * rises.x, normal * rises.y, normal * rises.z);
    let offsets = transformed(Points(radii, in_core.ys, vec4(1.0)), changes_in_plane, vec3(0.0));
    return Points(
        select(points.xs, points.xs + offsets.xs, advances),
        select(points.ys, points.ys + offsets.ys, advances),
        select(points.zs, points.zs + offsets.zs, advances),
    );
}
