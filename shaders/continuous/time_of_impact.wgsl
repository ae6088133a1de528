// The time at which a shape's inner centre, the centre of the largest ball in it, comes too near one obstacle.
//
// The centre is followed in the obstacle's frame. A curved path is cut into straight pieces, and along each the centre
// is advanced conservatively. If it gets within a quarter of the inner radius of the surface, the time is backed off to
// where the inner ball would just touch.
#import continuous/path
#import geometry/gjk
#import geometry/concave

// How near an inner centre may come to a surface, in inner radii.
const STANDOFF: f32 = 0.25;
// A shape is thin if its inner radius is under this fraction of its half diagonal. Only a thin one can lie with its
// inner centre on a surface and all its contact points to one side, and so get stuck.
const THIN_FRACTION: f32 = 0.1;
// These two are in inner radii. A shape whose inner centre starts within the first of a surface is touching it. A thin
// one that is driven on from there may go as near as the second, so it is stuck only once it has used up that room.
const TOUCHING_GAP: f32 = 1.1;
const PRESSED_GAP: f32 = 0.75;
// A path that does not close on a surface counts as closing by this many standoffs, so that it can be divided by.
const MIN_PATH_CLOSING: f32 = 1e-6;
// The rotation, in radians, that one straight piece of a path covers.
const PIECE_ANGLE: f32 = 0.1;
const MAX_PIECES: f32 = 32.0;
const IMPACT_ITERATIONS: u32 = 8u;

// This stands in place of a time, if the solver drives an inner centre on into a surface though it has no room left.
const STUCK: f32 = -FAR;
// The surface's normal where `impact_on_convex` last returned STUCK, in the obstacle's frame.
var<private> stuck_normal: vec3f;
// TIME_RESOLUTION as a fraction of one piece of the path that is being followed.
var<private> piece_resolution: f32;

// The inner centre goes from the origin by `travel`, toward `core`, which is the obstacle or one of its triangles.
//
// Returns the fraction of the travel at which the shape would about touch, which may be negative, or FAR if the centre
// keeps its distance. Returns STUCK if a thin shape is touching already, and would not get anywhere.
fn impact_on_convex(obstacle: Shape, core: Convex, travel: vec3f, inner_radius: f32, is_thin: bool) -> f32 {
    let standoff = STANDOFF * inner_radius;
    var shifted = core;
    var time = 0.0;
    var impact_time = FAR;
    var iteration = 0u;
    var start_gap = 0.0;
    loop {
        shifted.position = core.position - time * travel;
        let axis = gjk_axis(shifted, origin_core(), core.radius + inner_radius);
        let gap = axis.separation - core.radius;
        let closing = -dot(axis.normal, travel);
        iteration++;
        // A centre that starts inside the obstacle has to be free to leave it.
        let starts_inside = iteration == 1u && gap <= 0.0 && core.kind != SHAPE_CONCAVE;
        start_gap = select(start_gap, gap, iteration == 1u);
        let has_arrived = gap <= standoff || iteration == IMPACT_ITERATIONS;
        if has_arrived && closing > 0.0 && !starts_inside && !is_wrong_way(obstacle, axis.normal) {
            let was_touching = is_thin && start_gap <= TOUCHING_GAP * inner_radius;
            let resting_gap = select(1.0, PRESSED_GAP, was_touching) * inner_radius;
            impact_time = time - max(resting_gap - gap, 0.0) / closing;
            // Against an obstacle that can move, `pack_impact` rounds a time under TIME_RESOLUTION to zero, so a shape
            // that is about to touch would get nowhere either.
            let is_rounded_away = is_thin && launch.index != OBSTACLE_STATIC && start_gap <= inner_radius + tick.slop;
            let is_stuck = impact_time < piece_resolution && (was_touching || is_rounded_away);
            impact_time = select(max(impact_time, -MAX_PIECES), STUCK, is_stuck);
            stuck_normal = select(stuck_normal, axis.normal, impact_time == STUCK);
        }
        time += (gap - 0.5 * standoff) / max(closing, MIN_PATH_CLOSING * standoff);
        if has_arrived || time > 1.0 {
            break;
        }
    }
    return impact_time;
}

// Returns the least `impact_on_convex` among the triangles whose solid side the centre closes on, from `start`.
fn impact_on_concave(obstacle: Shape, start: vec3f, travel: vec3f, inner_radius: f32, is_thin: bool) -> f32 {
    let concave = concave_of(obstacle, -start, IDENTITY);
    var traversal = begin_traversal(concave, travel, STANDOFF * inner_radius);
    var impact_time = FAR;
    var first = next_leaf(concave, &traversal, 1.0);
    while first != NONE {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(concave, place);
            let triangle = triangle_core(concave, corners.points);
            if corners.exist.x && side_toward(concave, triangle, vec3(0.0)) * dot(triangle.axes[2], travel) < 0.0 {
                impact_time = min(impact_time, impact_on_convex(obstacle, triangle, travel, inner_radius, is_thin));
            }
        }
        first = next_leaf(concave, &traversal, 1.0);
    }
    return impact_time;
}

// Returns the fraction of the tick at which the shape has to stop, or STUCK. It is over 1 if there is no impact.
fn time_of_impact(shape: Shape, path: Path, obstacle: Shape, obstacle_path: Path) -> f32 {
    let is_thin = shape.inner_radius < THIN_FRACTION * length(shape.extent);
    // The body's own rotation bends the path only if the inner centre is away from the centre of mass.
    let is_off_center = distance(shape.inner_center, path.local_center) > STANDOFF * shape.inner_radius;
    let angle = f32(is_off_center) * length(path.delta_rotation) + length(obstacle_path.delta_rotation);
    let pieces = clamp(ceil(angle / PIECE_ANGLE), 1.0, MAX_PIECES);
    piece_resolution = TIME_RESOLUTION * pieces;
    var start = to_body_frame(obstacle_path, point_at(path, shape.inner_center, 0.0), 0.0);
    var impact_time = FAR;
    var piece = 0.0;
    loop {
        let time = (piece + 1.0) / pieces;
        let end = to_body_frame(obstacle_path, point_at(path, shape.inner_center, time), time);
        if CONCAVE && obstacle.kind == SHAPE_CONCAVE {
            impact_time = impact_on_concave(obstacle, start, end - start, shape.inner_radius, is_thin);
        } else {
            let core = convex(obstacle, -start, IDENTITY);
            impact_time = impact_on_convex(obstacle, core, end - start, shape.inner_radius, is_thin);
        }
        // A fraction of the piece becomes one of the tick. A centre that is stuck in a later piece has got that far.
        if impact_time != STUCK || piece > 0.0 {
            impact_time = (piece + select(impact_time, 0.0, impact_time == STUCK)) / pieces;
        }
        start = end;
        piece += 1.0;
        if impact_time <= 1.0 || piece >= pieces {
            break;
        }
    }
    return impact_time;
}
