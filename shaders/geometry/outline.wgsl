// Contact point reduction: any number of points becomes at most four, with no array in memory.
//
// A point is (x, y) in the contact plane, and its separation z. Points are streamed into an outline, which keeps the
// deepest and the furthest in each of eight directions. That keeps every corner that turns by 45 degrees or more. A
// slim polygon has blunter corners that matter, so one of the directions has to lie straight across it. `reduce` then
// picks the four that span most area.
#import common/math

// The deepest point is the one whose dot product with this is least. So among points that are equally deep to within a
// slight slope, position decides, and not rounding.
const DEPTH_WEIGHTS = vec3(8e-4, 5e-4, 1.0);
// A polygon is slim if its area is under this much of its squared perimeter. An equilateral triangle has 0.048.
const SLIM_AREA: f32 = 0.04;
// The heading of an outline whose polygon is not slim.
const FIXED_HEADING = vec2(1.0, 0.0);

// Four points, one in each component.
struct Points {
    xs: vec4f,
    ys: vec4f,
    zs: vec4f,
}

struct Outline {
    // The furthest points along the heading and the three directions at right angles to it.
    straight: Points,
    // The furthest points in the four directions between those.
    diagonal: Points,
    deepest: vec3f,
    is_empty: bool,
    // The first of the eight directions. Its length does not matter.
    heading: vec2f,
}

// Up to four points, of which the first is the deepest.
struct ReducedPoints {
    points: Points,
    count: u32,
}

// Where two cores meet: a reference plane on one core, and points on the other.
struct PlanePatch {
    // Whether the plane belongs to the second core.
    is_flipped: bool,
    // The plane is  normal . x = height.  Its normal points at the other core.
    normal: vec3f,
    height: f32,
    // The points are in `frame_around(normal)`, with z counted from the plane.
    reduced: ReducedPoints,
}

// The sums that tell whether a polygon is slim, and which way it lies.
struct Proportions {
    longest_side: vec2f,
    perimeter: f32,
    twice_area: f32,
}

// Adds a side of a polygon. The origin has to be one of the polygon's corners, or rounding would swamp the area.
fn with_side(sums: Proportions, tail: vec2f, head: vec2f) -> Proportions {
    let side = head - tail;
    return Proportions(
        select(sums.longest_side, side, dot(side, side) > dot(sums.longest_side, sums.longest_side)),
        sums.perimeter + length(side),
        sums.twice_area + tail.x * head.y - tail.y * head.x,
    );
}

fn is_slim(sums: Proportions) -> bool {
    return 0.5 * abs(sums.twice_area) < SLIM_AREA * sums.perimeter * sums.perimeter;
}

// Returns  matrix * point + offset  for each point.
fn transformed(points: Points, matrix: mat3x3f, offset: vec3f) -> Points {
    return Points(
        matrix[0].x * points.xs + matrix[1].x * points.ys + matrix[2].x * points.zs + offset.x,
        matrix[0].y * points.xs + matrix[1].y * points.ys + matrix[2].y * points.zs + offset.y,
        matrix[0].z * points.xs + matrix[1].z * points.ys + matrix[2].z * points.zs + offset.z,
    );
}

fn empty_outline(heading: vec2f) -> Outline {
    return Outline(Points(), Points(), vec3(0.0, 0.0, FAR), true, heading);
}

// Replaces each kept point that `point` lies beyond, in that component's direction (dx, dy).
fn keep_furthest(kept: Points, point: vec3f, dx: vec4f, dy: vec4f, is_first: bool) -> Points {
    let is_further = ((point.x - kept.xs) * dx + (point.y - kept.ys) * dy > vec4(0.0)) | vec4(is_first);
    return Points(
        select(kept.xs, point.xxxx, is_further),
        select(kept.ys, point.yyyy, is_further),
        select(kept.zs, point.zzzz, is_further),
    );
}

fn add_point(outline: Outline, point: vec3f) -> Outline {
    // These are the heading and its three quarter turns.
    let dx = vec4(outline.heading.x, -outline.heading.y, -outline.heading.x, outline.heading.y);
    let dy = dx.wxyz;
    return Outline(
        keep_furthest(outline.straight, point, dx, dy, outline.is_empty),
        keep_furthest(outline.diagonal, point, dx - dy, dx + dy, outline.is_empty),
        select(outline.deepest, point, dot(point, DEPTH_WEIGHTS) < dot(outline.deepest, DEPTH_WEIGHTS)),
        false,
        outline.heading,
    );
}

// Returns the one of four points that has the least cost, with that cost in `w`.
fn cheapest_of(points: Points, costs: vec4f) -> vec4f {
    let pick = pick_least(costs);
    return vec4(dot(pick, points.xs), dot(pick, points.ys), dot(pick, points.zs), least4(costs));
}

// Returns the one of an outline's eight points that has the least cost, with that cost in `w`.
fn cheapest(outline: Outline, straight_costs: vec4f, diagonal_costs: vec4f) -> vec4f {
    let straight = cheapest_of(outline.straight, straight_costs);
    let diagonal = cheapest_of(outline.diagonal, diagonal_costs);
    return select(straight, diagonal, diagonal.w < straight.w);
}

fn squared_distances(points: Points, p: vec2f) -> vec4f {
    return (points.xs - p.x) * (points.xs - p.x) + (points.ys - p.y) * (points.ys - p.y);
}

// Returns twice the area of the triangle that each point makes with p and q. It is positive for a point to the left of
// the line from p to q.
fn signed_areas(points: Points, p: vec2f, q: vec2f) -> vec4f {
    return (q.x - p.x) * (points.ys - p.y) - (q.y - p.y) * (points.xs - p.x);
}

// The result is negative for a point outside the triangle (p, q, r), by twice the area that the point would add.
fn inside_areas(points: Points, p: vec2f, q: vec2f, r: vec2f) -> vec4f {
    let winding = sign((q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x));
    return min(
        winding * signed_areas(points, p, q),
        min(winding * signed_areas(points, q, r), winding * signed_areas(points, r, p)),
    );
}

// Picks the deepest point p, the point q that is furthest from it, and the points r and s that add most area. A point
// that would widen the patch by less than `tolerance` is left out.
fn reduce(outline: Outline, tolerance: f32) -> ReducedPoints {
    let straight = outline.straight;
    let diagonal = outline.diagonal;
    let p = outline.deepest;
    let q = cheapest(outline, -squared_distances(straight, p.xy), -squared_distances(diagonal, p.xy));
    let r = cheapest(outline, -abs(signed_areas(straight, p.xy, q.xy)), -abs(signed_areas(diagonal, p.xy, q.xy)));
    let s = cheapest(outline, inside_areas(straight, p.xy, q.xy, r.xy), inside_areas(diagonal, p.xy, q.xy, r.xy));
    let span = sqrt(-q.w);
    let has_two = span > tolerance;
    let has_three = has_two && -r.w > tolerance * span;
    let has_four = has_three && -s.w > tolerance * span;
    let point_count = select(1u + u32(has_two) + u32(has_three) + u32(has_four), 0u, outline.is_empty);
    let points = Points(vec4(p.x, q.x, r.x, s.x), vec4(p.y, q.y, r.y, s.y), vec4(p.z, q.z, r.z, s.z));
    return ReducedPoints(points, point_count);
}

// If `tip` lies further along `direction` than any of four points, it replaces the furthest of them but the first.
fn reaching_to(points: Points, tip: vec3f, direction: vec2f, tolerance: f32) -> Points {
    let shortfalls = (tip.x - points.xs) * direction.x + (tip.y - points.ys) * direction.y;
    let is_nearest = pick_least(vec4(FAR, shortfalls.yzw)) > vec4(0.0);
    let is_replaced = is_nearest & vec4(least4(shortfalls) > tolerance);
    return Points(
        select(points.xs, tip.xxxx, is_replaced),
        select(points.ys, tip.yyyy, is_replaced),
        select(points.zs, tip.zzzz, is_replaced),
    );
}

// Makes four reduced points as wide as their outline, across its heading. Where a slim face lies across several
// triangles, its blunt corner adds less area to one triangle's part than the points at which the face was cut. But that
// corner is what keeps the shape from rolling over.
fn at_full_width(points: Points, outline: Outline, tolerance: f32) -> Points {
    let left = normalize(vec2(-outline.heading.y, outline.heading.x));
    let straight = outline.straight;
    let widened = reaching_to(points, vec3(straight.xs.y, straight.ys.y, straight.zs.y), left, tolerance);
    return reaching_to(widened, vec3(straight.xs.w, straight.ys.w, straight.zs.w), -left, tolerance);
}
