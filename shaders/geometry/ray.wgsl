// A ray from the origin against a convex. A miss has the separation FAR, and a hit its distance.
//
// A ray along a face, an edge or a seam lies on either side of it by rounding alone. So a shape has a skin as thick as
// that rounding can be, and a ray that enters the skin hits. The distance is still that to the true surface, where the
// ray crosses it. src/shape/ray.rs does the same on the host, step for step, so that the two agree.
#import geometry/gjk

const RAY_SKIN: f32 = 1.0 / f32(RAY_SKIN_PARTS);
const RAY_GRAZING: f32 = 1.0 / f32(RAY_GRAZING_PARTS);
const RAY_TANGENT: f32 = 1.0 / f32(RAY_TANGENT_PARTS);
const MISS = Axis(vec3(0.0), FAR);

// The thickness of a skin along a normal, from its thickness along each of the world's axes.
fn skin_along(skin: vec3f, normal: vec3f) -> f32 {
    return dot(abs(normal), skin);
}

// What is left of a ray behind some planes.
struct Span {
    // Where it enters and leaves their skins.
    start: f32,
    end: f32,
    // Where it crosses the last plane that it enters.
    entry: Axis,
}

fn whole_ray(direction: vec3f) -> Span {
    return Span(0.0, FAR, Axis(-direction, 0.0));
}

// `depth` is how far behind the plane the ray starts.
fn clipped(span: Span, normal: vec3f, depth: f32, direction: vec3f, skin: vec3f) -> Span {
    let exact_slope = dot(normal, direction);
    let slope = select(exact_slope, 1e-12, abs(exact_slope) < 1e-12);
    let to_skin = (depth + skin_along(skin, normal)) / slope;
    var rest = span;
    if slope > 0.0 {
        rest.end = min(span.end, to_skin);
    } else {
        rest.start = max(span.start, to_skin);
        let crossing = select(to_skin, depth / slope, slope < -RAY_GRAZING);
        if to_skin > 0.0 && crossing > span.entry.separation {
            rest.entry = Axis(normal, crossing);
        }
    }
    return rest;
}

fn hit_of(span: Span) -> Axis {
    if span.start > span.end {
        return MISS;
    }
    return Axis(span.entry.normal, min(span.entry.separation, span.end));
}

fn ray_to_polytope(c: Convex, direction: vec3f, skin: vec3f) -> Axis {
    var span = whole_ray(direction);
    for (var record = c.faces; record < c.edges; record++) {
        let normal = c.axes * geometry_pool_at(record).vector;
        let depth = dot(normal, point_of(c, corners_of(c, geometry_pool_at(record).data).x));
        span = clipped(span, normal, depth, direction, skin);
    }
    return hit_of(span);
}

fn ray_to_sphere(c: Convex, direction: vec3f, skin: vec3f) -> Axis {
    if length(c.position) <= c.radius + skin_along(skin, direction_or(c.position, direction)) {
        return Axis(-direction, 0.0);
    }
    let abreast = dot(c.position, direction);
    let nearest = abreast * direction - c.position;
    if abreast < 0.0 || length(nearest) > c.radius + skin_along(skin, direction_or(nearest, direction)) {
        return MISS;
    }
    let half_chord = sqrt(max(c.radius * c.radius - length_squared(nearest), 0.0));
    return Axis(direction_or(nearest - half_chord * direction, -direction), abreast - half_chord);
}

// From the side of a cylinder or a cone to a point, along the normal of the side's nearest tangent plane.
fn side_axis(c: Convex, point: vec3f) -> Axis {
    let bottom = local_point(c, c.vertices).xy;
    let slant = normalize(local_point(c, c.vertices + 1u).xy - bottom);
    let offset = point - c.position;
    let local = offset * c.axes;
    let outward = direction_or(vec3(local.x, 0.0, local.z), vec3(1.0, 0.0, 0.0));
    let normal = vec3(slant.y * outward.x, -slant.x, slant.y * outward.z);
    return Axis(c.axes * normal, dot(vec2(length(local.xz), local.y) - bottom, vec2(slant.y, -slant.x)));
}

// From a curved surface to a point.
fn curved_axis(c: Convex, point: vec3f) -> Axis {
    if c.kind == SHAPE_REVOLVED {
        return side_axis(c, point);
    }
    var shifted = c;
    shifted.position = c.position - point;
    let axis = gjk_axis(shifted, origin_core(), FAR);
    return Axis(axis.normal, axis.separation - c.radius);
}

// For a rounded shape, a cylinder or a cone. It is Newton's method on the distance to the curved surface, which is
// convex and so is never overshot.
fn ray_to_curved(c: Convex, direction: vec3f, skin: vec3f) -> Axis {
    var span = whole_ray(direction);
    if c.kind == SHAPE_REVOLVED {
        let half_height = local_point(c, c.vertices + 1u).y;
        let middle = dot(c.axes[1], c.position);
        span = clipped(span, c.axes[1], half_height + middle, direction, skin);
        span = clipped(span, -c.axes[1], half_height - middle, direction, skin);
    }
    if span.start > span.end {
        return MISS;
    }
    var travelled = span.start;
    var round = 0u;
    var result = MISS;
    loop {
        let axis = curved_axis(c, travelled * direction);
        let closing = -dot(axis.normal, direction);
        round++;
        let has_arrived = axis.separation <= skin_along(skin, axis.normal) || (round == RAY_ROUNDS && closing > 0.0);
        let step = max(axis.separation, 0.0) / max(closing, 1e-12);
        if has_arrived {
            // One more step crosses the skin, unless the ray is nearly a tangent.
            let crossing = travelled + select(0.0, step, closing > RAY_TANGENT);
            if round > 1u && crossing > span.entry.separation {
                span.entry = Axis(axis.normal, crossing);
            }
            result = hit_of(span);
        }
        if has_arrived || closing <= 0.0 || travelled >= span.end {
            break;
        }
        travelled = min(travelled + step, span.end);
    }
    return result;
}
