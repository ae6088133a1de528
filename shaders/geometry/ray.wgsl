// A ray against a convex shape. The ray starts at the origin and has a unit direction.
//
// A ray along a face, an edge or a seam lies on either side of it by rounding alone. So a shape has a skin as thick as
// that rounding can be, and a ray that enters the skin hits. The distance is still that to the true surface, where the
// ray crosses it. src/shape/ray.rs does the same on the host, step for step, so that the two agree.
#import geometry/gjk

// src/schema/ray.rs explains these three.
const RAY_SKIN: f32 = 1.0 / f32(RAY_SKIN_PARTS);
const RAY_GRAZING: f32 = 1.0 / f32(RAY_GRAZING_PARTS);
const RAY_TANGENT: f32 = 1.0 / f32(RAY_TANGENT_PARTS);
// A smaller slope between a ray and a surface is replaced by this one, so that it can be divided by.
const RAY_MIN_SLOPE: f32 = 1e-12;

// A distance along the ray, and the surface normal there. A ray that starts inside a shape has the distance zero, and
// the normal against its direction.
struct Crossing {
    normal: vec3f,
    distance: f32,
}

const MISS = Crossing(vec3(0.0), FAR);

// Returns the thickness of a skin along a normal. `skin` is its thickness along each of the world's axes.
fn skin_along(skin: vec3f, normal: vec3f) -> f32 {
    return dot(abs(normal), skin);
}

// The part of a ray that lies behind some planes.
struct RaySpan {
    // The distances at which the ray enters and leaves the planes' skins. The span is empty if `start > end`.
    start: f32,
    end: f32,
    // Where the ray crosses the last plane that it enters.
    entry: Crossing,
}

fn whole_ray(direction: vec3f) -> RaySpan {
    return RaySpan(0.0, FAR, Crossing(-direction, 0.0));
}

// Cuts off what lies in front of a plane's skin. `depth` is how far behind the plane the ray starts.
fn clipped_span(span: RaySpan, normal: vec3f, depth: f32, direction: vec3f, skin: vec3f) -> RaySpan {
    let exact_slope = dot(normal, direction);
    let slope = select(exact_slope, RAY_MIN_SLOPE, abs(exact_slope) < RAY_MIN_SLOPE);
    let to_skin = (depth + skin_along(skin, normal)) / slope;
    var rest = span;
    if slope > 0.0 {
        rest.end = min(span.end, to_skin);
    } else {
        rest.start = max(span.start, to_skin);
        // A grazing ray may cross the true plane far away, so it counts as crossing where it enters the skin.
        let to_plane = select(to_skin, depth / slope, slope < -RAY_GRAZING);
        if to_skin > 0.0 && to_plane > span.entry.distance {
            rest.entry = Crossing(normal, to_plane);
        }
    }
    return rest;
}

fn crossing_of(span: RaySpan) -> Crossing {
    if span.start > span.end {
        return MISS;
    }
    return Crossing(span.entry.normal, min(span.entry.distance, span.end));
}

fn ray_to_polytope(core: Convex, direction: vec3f, skin: vec3f) -> Crossing {
    var span = whole_ray(direction);
    for (var record = core.faces; record < core.edges; record++) {
        let normal = core.axes * geometry_pool_at(record).vector;
        let depth = dot(normal, point_of(core, corners_of(core, geometry_pool_at(record).data).x));
        span = clipped_span(span, normal, depth, direction, skin);
    }
    return crossing_of(span);
}

fn ray_to_sphere(sphere: Convex, direction: vec3f, skin: vec3f) -> Crossing {
    if length(sphere.position) <= sphere.radius + skin_along(skin, direction_or(sphere.position, direction)) {
        return Crossing(-direction, 0.0);
    }
    let to_nearest = dot(sphere.position, direction);
    // This is the ray's nearest point, from the sphere's centre.
    let nearest = to_nearest * direction - sphere.position;
    if to_nearest < 0.0 || length(nearest) > sphere.radius + skin_along(skin, direction_or(nearest, direction)) {
        return MISS;
    }
    let half_chord = sqrt(max(sphere.radius * sphere.radius - length_squared(nearest), 0.0));
    return Crossing(direction_or(nearest - half_chord * direction, -direction), to_nearest - half_chord);
}

// Returns the axis from the side of a cylinder or a cone to a point, which is normal to the nearest tangent plane.
fn side_axis(core: Convex, point: vec3f) -> Axis {
    // These two describe the side edge, in the coordinates (radius, height).
    let bottom = local_point(core, core.vertices).xy;
    let slant = normalize(local_point(core, core.vertices + 1u).xy - bottom);
    let offset = point - core.position;
    let local = offset * core.axes;
    let outward = direction_or(vec3(local.x, 0.0, local.z), vec3(1.0, 0.0, 0.0));
    let normal = vec3(slant.y * outward.x, -slant.x, slant.y * outward.z);
    return Axis(core.axes * normal, dot(vec2(length(local.xz), local.y) - bottom, vec2(slant.y, -slant.x)));
}

// Returns the axis to a point from the surface of a rounded shape, or from the side of a cylinder or a cone.
fn curved_axis(core: Convex, point: vec3f) -> Axis {
    if core.kind == SHAPE_REVOLVED {
        return side_axis(core, point);
    }
    var shifted = core;
    shifted.position = core.position - point;
    let axis = gjk_axis(shifted, origin_core(), FAR);
    return Axis(axis.normal, axis.separation - core.radius);
}

// Casts at a rounded shape, a cylinder or a cone, by Newton's method on the distance d(t) to the curved surface:
//
//     t <- t + d(t) / -(n . direction)
//
// where n is the surface's normal at its nearest point. The function d is convex, so a step never overshoots.
fn ray_to_curved(core: Convex, direction: vec3f, skin: vec3f) -> Crossing {
    var span = whole_ray(direction);
    if core.kind == SHAPE_REVOLVED {
        // The planes of the two ends bound the span.
        let half_height = local_point(core, core.vertices + 1u).y;
        let middle = dot(core.axes[1], core.position);
        span = clipped_span(span, core.axes[1], half_height + middle, direction, skin);
        span = clipped_span(span, -core.axes[1], half_height - middle, direction, skin);
    }
    if span.start > span.end {
        return MISS;
    }
    var traveled = span.start;
    var iteration = 0u;
    var result = MISS;
    loop {
        let axis = curved_axis(core, traveled * direction);
        let closing = -dot(axis.normal, direction);
        iteration++;
        let is_in_skin = axis.separation <= skin_along(skin, axis.normal);
        let has_arrived = is_in_skin || (iteration == RAY_ROUNDS && closing > 0.0);
        let step = max(axis.separation, 0.0) / max(closing, RAY_MIN_SLOPE);
        if has_arrived {
            // One more step crosses the skin, unless the ray is nearly a tangent.
            let to_surface = traveled + select(0.0, step, closing > RAY_TANGENT);
            if iteration > 1u && to_surface > span.entry.distance {
                span.entry = Crossing(axis.normal, to_surface);
            }
            result = crossing_of(span);
        }
        if has_arrived || closing <= 0.0 || traveled >= span.end {
            break;
        }
        traveled = min(traveled + step, span.end);
    }
    return result;
}
