// GJK: the distance between two convex cores (Gilbert, Johnson and Keerthi 1988).
//
// The distance between cores A and B is that from the origin to their Minkowski difference B - A. GJK keeps a simplex
// of up to three points of the difference. Each iteration takes the direction n of the simplex's point nearest the
// origin, adds the support point  w = support(B, -n) - support(A, n),  and keeps the nearest part of the result.
//
// Only a direction is wanted, so there are no barycentric weights, and the separation returned is the best w . n. That
// is a lower bound on the distance however the iteration ends, so rounding can cost time but never a contact.
#import geometry/convex

const GJK_ITERATIONS: u32 = 24u;
// GJK stops once its lower bound is this fraction of its upper bound. The second applies to cores that are far apart.
const GJK_ACCURACY: f32 = 0.999999;
const GJK_ROUGH_ACCURACY: f32 = 0.9;
// A triangle is degenerate if the squared sine of its angle at the new point is under this.
const DEGENERATE_TRIANGLE: f32 = 1e-10;
// A triangle replaces an edge even if rounding makes its squared distance greater by up to this factor.
const TRIANGLE_PREFERENCE: f32 = 1.0001;

// The fraction of its inner radius that `shrunk` takes off a cylinder or a cone.
const SHRINKAGE: f32 = 0.1;
const REFINING_ITERATIONS: u32 = 8u;
// These are multiples of the `tolerance` of `refined_axis`: the gap that it opens between two cores, and the gain under
// which it stops.
const REFINING_GAP: f32 = 4.0;
const MIN_REFINING_GAIN: f32 = 0.02;

// The separation that `disjoint_axis` gives for cores that overlap, or nearly do.
const CORES_OVERLAP: f32 = -FAR;

// Three points of B - A. A smaller simplex repeats a point, so that every invocation runs the same code.
struct Simplex {
    p: vec3f,
    q: vec3f,
    r: vec3f,
    // The point of the simplex that is nearest the origin.
    nearest: vec3f,
}

// Returns the edge from w to p, or w alone if that is the edge's nearest point.
fn edge_simplex(w: vec3f, p: vec3f) -> Simplex {
    let along = p - w;
    let fraction = saturate(-dot(w, along) / max(dot(along, along), TINY));
    let kept = select(w, p, fraction > 0.0);
    return Simplex(w, kept, kept, w + fraction * along);
}

fn nearer_simplex(a: Simplex, b: Simplex) -> Simplex {
    if length_squared(b.nearest) < length_squared(a.nearest) {
        return b;
    }
    return a;
}

// Returns the triangle (w, p, q) if the origin projects into it and it is no further off than `best`, or else `best`.
fn try_triangle(best: Simplex, w: vec3f, p: vec3f, q: vec3f) -> Simplex {
    let normal = cross(p - w, q - w);
    let squared_area = dot(normal, normal);
    let weights = vec3(dot(cross(w, p - w), normal), dot(cross(p, q - p), normal), dot(cross(q, w - q), normal));
    let nearest = normal * (dot(normal, w) / max(squared_area, TINY));
    let has_area = squared_area > DEGENERATE_TRIANGLE * length_squared(p - w) * length_squared(q - w);
    if has_area
        && all(weights >= vec3(0.0))
        && length_squared(nearest) <= TRIANGLE_PREFERENCE * length_squared(best.nearest) {
        return Simplex(w, p, q, nearest);
    }
    return best;
}

// Whether the tetrahedron of a triangle and w holds the origin. Its four faces then span volumes of one sign with it.
fn encloses_origin(simplex: Simplex, w: vec3f) -> bool {
    let volumes = vec4(
        dot(w, cross(simplex.p, simplex.q)),
        dot(w, cross(simplex.q, simplex.r)),
        dot(w, cross(simplex.r, simplex.p)),
        -dot(simplex.p, cross(simplex.q, simplex.r)),
    );
    let is_triangle = any(simplex.q != simplex.r);
    return is_triangle && (all(volumes > vec4(0.0)) || all(volumes < vec4(0.0)));
}

// Adds w to a simplex, and returns the vertex, edge or triangle at w that is nearest the origin.
fn extended_simplex(simplex: Simplex, w: vec3f) -> Simplex {
    var best = nearer_simplex(edge_simplex(w, simplex.p), edge_simplex(w, simplex.q));
    best = nearer_simplex(best, edge_simplex(w, simplex.r));
    best = try_triangle(best, w, simplex.p, simplex.q);
    best = try_triangle(best, w, simplex.q, simplex.r);
    return try_triangle(best, w, simplex.r, simplex.p);
}

// Returns the best axis that GJK finds from a to b, with the radii left out. Past the separation `far` it is rough.
fn gjk_axis(a: Convex, b: Convex, far: f32) -> Axis {
    return gjk_axis_from(a, b, direction_or(b.position - a.position, vec3(0.0, 1.0, 0.0)), far);
}

fn gjk_axis_from(a: Convex, b: Convex, guess: vec3f, far: f32) -> Axis {
    var normal = guess;
    var best = Axis(normal, -FAR);
    var simplex: Simplex;
    var iteration = 0u;
    loop {
        let w = support(b, -normal) - support(a, normal);
        let separation = dot(w, normal);
        if separation >= best.separation {
            best = Axis(normal, separation);
        }
        var is_done = false;
        if iteration == 0u {
            simplex = Simplex(w, w, w, w);
        } else {
            let enough = select(GJK_ACCURACY, GJK_ROUGH_ACCURACY, best.separation > far) * length(simplex.nearest);
            let is_repeated = all(w == simplex.p) || all(w == simplex.q) || all(w == simplex.r);
            is_done = best.separation >= enough || is_repeated || (separation < 0.0 && encloses_origin(simplex, w));
            simplex = extended_simplex(simplex, w);
        }
        normal = direction_or(simplex.nearest, normal);
        iteration++;
        if is_done || iteration == GJK_ITERATIONS {
            break;
        }
    }
    return best;
}

// Moves every part of the surface of a cylinder or a cone inward by the same distance, since an uneven shrinking would
// favour one face. Any other core is returned as it is.
fn shrunk(core: Convex) -> Convex {
    var inner = core;
    if CURVED && core.kind == SHAPE_REVOLVED {
        // The first vertex lies on the bottom rim, so this is the radius and the half height.
        let rim = abs(geometry_pool_at(core.vertices).vector.xy);
        let is_cylinder = geometry_pool_at(core.vertices + 1u).vector.x > 0.0;
        if is_cylinder {
            inner.scale = 1.0 - SHRINKAGE * min(rim.x, rim.y) / rim.xyx;
        } else {
            // A cone shrinks toward the centre of the largest ball in it.
            let ball_radius = 2.0 * rim.x * rim.y / (rim.x + length(vec2(rim.x, 2.0 * rim.y)));
            inner.scale = vec3(1.0 - SHRINKAGE);
            inner.position += core.axes[1] * (SHRINKAGE * (ball_radius - rim.y));
        }
    }
    return inner;
}

// Returns the axis between cores that are more than `tolerance` apart. Otherwise the separation is CORES_OVERLAP.
//
// A curved core that just touches has no faces to take an axis from, so a shrunk copy stands in for it. The result is
// then only a guess for `refined_axis`.
fn disjoint_axis(a: Convex, b: Convex, far: f32, tolerance: f32) -> Axis {
    let axis = gjk_axis(shrunk(a), shrunk(b), far);
    return Axis(axis.normal, select(CORES_OVERLAP, axis.separation, axis.separation > tolerance));
}

// Returns the best axis near `guess` between two cores of which one is curved, whether they overlap or not.
//
// GJK needs a gap. So b is drawn back along the guess until there is one, and the axis across that gap is the next
// guess. Each iteration gives a separation at least as wide as the last, and a flat face is found in one.
fn refined_axis(a: Convex, b: Convex, guess: vec3f, far: f32, tolerance: f32) -> Axis {
    var best = Axis(guess, separation_along(a, b, guess));
    for (var iteration = 0u; iteration < REFINING_ITERATIONS && best.separation <= far; iteration++) {
        let retreat = max(REFINING_GAP * tolerance - best.separation, 0.0) * best.normal;
        var withdrawn = b;
        withdrawn.position += retreat;
        let found = gjk_axis_from(a, withdrawn, best.normal, FAR);
        let gain = found.separation - dot(retreat, found.normal) - best.separation;
        if gain > 0.0 {
            best = Axis(found.normal, best.separation + gain);
        }
        if gain < MIN_REFINING_GAIN * tolerance || all(retreat == vec3(0.0)) {
            break;
        }
    }
    return best;
}
