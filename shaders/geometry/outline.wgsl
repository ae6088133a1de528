// Reduces any number of contact points to four, in registers. A point is (x, y) in the contact plane and
// its separation z. Keeping the furthest in eight directions keeps every corner of 45 degrees or more.
// A slim polygon has blunter corners that matter, so one of the directions has to lie straight across it.
#import common/math

// Four points, one a lane.
struct Points {
    xs: vec4f,
    ys: vec4f,
    zs: vec4f,
}

struct Outline {
    straight: Points,
    diagonal: Points,
    deepest: vec3f,
    is_empty: bool,
    // The first of the eight directions. Its length does not matter.
    heading: vec2f,
}

struct Reduced {
    points: Points,
    count: u32,
}

// Where two cores meet.
struct Patch {
    // Whether the plane belongs to the second.
    flipped: bool,
    // The plane, on its owner's core, facing the other.
    normal: vec3f,
    height: f32,
    // In the frame around the normal, with z counted from the plane to the other core. The deepest is first.
    reduced: Reduced,
}

// Among points that are level to within this slope, position decides which is deepest, and not rounding.
const DEPTH = vec3(8e-4, 5e-4, 1.0);
// A polygon is slim if its area is under this much of its squared perimeter. An equilateral triangle has 0.048.
const SLIM: f32 = 0.04;
const FIXED_HEADING = vec2(1.0, 0.0);

// What tells whether a polygon is slim, and which way it lies.
struct Proportions {
    longest_side: vec2f,
    perimeter: f32,
    twice_area: f32,
}

// The corners have to be counted from one of the polygon's own, or rounding would swamp the area.
fn with_side(p: Proportions, tail: vec2f, head: vec2f) -> Proportions {
    let side = head - tail;
    return Proportions(
        select(p.longest_side, side, dot(side, side) > dot(p.longest_side, p.longest_side)),
        p.perimeter + length(side),
        p.twice_area + tail.x * head.y - tail.y * head.x,
    );
}

fn is_slim(p: Proportions) -> bool {
    return 0.5 * abs(p.twice_area) < SLIM * p.perimeter * p.perimeter;
}

fn transformed(points: Points, m: mat3x3f, offset: vec3f) -> Points {
    return Points(
        m[0].x * points.xs + m[1].x * points.ys + m[2].x * points.zs + offset.x,
        m[0].y * points.xs + m[1].y * points.ys + m[2].y * points.zs + offset.y,
        m[0].z * points.xs + m[1].z * points.ys + m[2].z * points.zs + offset.z,
    );
}

fn empty_outline(heading: vec2f) -> Outline {
    return Outline(Points(), Points(), vec3(0.0, 0.0, FAR), true, heading);
}

fn keep_furthest(kept: Points, p: vec3f, dx: vec4f, dy: vec4f, is_first: bool) -> Points {
    let further = ((p.x - kept.xs) * dx + (p.y - kept.ys) * dy > vec4(0.0)) | vec4(is_first);
    return Points(select(kept.xs, p.xxxx, further), select(kept.ys, p.yyyy, further), select(kept.zs, p.zzzz, further));
}

fn add_point(o: Outline, p: vec3f) -> Outline {
    let dx = vec4(o.heading.x, -o.heading.y, -o.heading.x, o.heading.y);
    let dy = dx.wxyz;
    return Outline(
        keep_furthest(o.straight, p, dx, dy, o.is_empty),
        keep_furthest(o.diagonal, p, dx - dy, dx + dy, o.is_empty),
        select(o.deepest, p, dot(p, DEPTH) < dot(o.deepest, DEPTH)),
        false,
        o.heading,
    );
}

// The point with the least cost, and that cost in `w`.
fn cheapest(o: Outline, straight: vec4f, diagonal: vec4f) -> vec4f {
    let s = pick_least(straight);
    let d = pick_least(diagonal);
    let of_straight = vec4(dot(s, o.straight.xs), dot(s, o.straight.ys), dot(s, o.straight.zs), least4(straight));
    let of_diagonal = vec4(dot(d, o.diagonal.xs), dot(d, o.diagonal.ys), dot(d, o.diagonal.zs), least4(diagonal));
    return select(of_straight, of_diagonal, of_diagonal.w < of_straight.w);
}

fn squared_distances(points: Points, p: vec2f) -> vec4f {
    return (points.xs - p.x) * (points.xs - p.x) + (points.ys - p.y) * (points.ys - p.y);
}

// Twice the area between each point and the line from `p` to `q`, positive on its left.
fn areas(points: Points, p: vec2f, q: vec2f) -> vec4f {
    return (q.x - p.x) * (points.ys - p.y) - (q.y - p.y) * (points.xs - p.x);
}

// Negative for a point outside the triangle, by the area that it would add.
fn insides(points: Points, p: vec2f, q: vec2f, r: vec2f) -> vec4f {
    let winding = sign((q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x));
    return min(winding * areas(points, p, q), min(winding * areas(points, q, r), winding * areas(points, r, p)));
}

// The deepest point, the furthest from it, and the two that add most area. A point that would widen the
// patch by less than `tolerance` is left out.
fn reduce(o: Outline, tolerance: f32) -> Reduced {
    let p = o.deepest;
    let q = cheapest(o, -squared_distances(o.straight, p.xy), -squared_distances(o.diagonal, p.xy));
    let r = cheapest(o, -abs(areas(o.straight, p.xy, q.xy)), -abs(areas(o.diagonal, p.xy, q.xy)));
    let s = cheapest(o, insides(o.straight, p.xy, q.xy, r.xy), insides(o.diagonal, p.xy, q.xy, r.xy));
    let span = sqrt(-q.w);
    let has_two = span > tolerance;
    let has_three = has_two && -r.w > tolerance * span;
    let has_four = has_three && -s.w > tolerance * span;
    let count = select(1u + u32(has_two) + u32(has_three) + u32(has_four), 0u, o.is_empty);
    return Reduced(Points(vec4(p.x, q.x, r.x, s.x), vec4(p.y, q.y, r.y, s.y), vec4(p.z, q.z, r.z, s.z)), count);
}
