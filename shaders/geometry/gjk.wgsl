// The distance between two convex cores (Gilbert, Johnson and Keerthi 1988).
//
// Only a direction is wanted, so there are no barycentric weights, and the separation returned is measured
// along that direction. It is a lower bound however the iteration ends: rounding can cost time, never a contact.
#import geometry/convex

const GJK_ROUNDS: u32 = 24u;
const PEEL: f32 = 0.1;
const REFINING_ROUNDS: u32 = 8u;
// In tolerances: the gap that `refined_axis` opens between two cores, and the gain under which it stops.
const CLEARANCE: f32 = 4.0;
const SETTLED: f32 = 0.02;

// Points of b - a. A smaller simplex repeats a point, so that every lane runs the same code.
struct Simplex {
    p: vec3f,
    q: vec3f,
    r: vec3f,
    nearest: vec3f,
}

fn edge_simplex(w: vec3f, p: vec3f) -> Simplex {
    let along = p - w;
    let t = saturate(-dot(w, along) / max(dot(along, along), TINY));
    let kept = select(w, p, t > 0.0);
    return Simplex(w, kept, kept, w + t * along);
}

fn nearer(a: Simplex, b: Simplex) -> Simplex {
    if length_squared(b.nearest) < length_squared(a.nearest) {
        return b;
    }
    return a;
}

// The triangle, if the origin lies over it and it is no further off than `best`.
fn try_triangle(best: Simplex, w: vec3f, p: vec3f, q: vec3f) -> Simplex {
    let n = cross(p - w, q - w);
    let area = dot(n, n);
    let weights = vec3(dot(cross(w, p - w), n), dot(cross(p, q - p), n), dot(cross(q, w - q), n));
    let nearest = n * (dot(n, w) / max(area, TINY));
    let is_triangle = area > 1e-10 * length_squared(p - w) * length_squared(q - w);
    if is_triangle && all(weights >= vec3(0.0)) && length_squared(nearest) <= 1.0001 * length_squared(best.nearest) {
        return Simplex(w, p, q, nearest);
    }
    return best;
}

fn encloses_origin(s: Simplex, w: vec3f) -> bool {
    let volumes = vec4(dot(w, cross(s.p, s.q)), dot(w, cross(s.q, s.r)), dot(w, cross(s.r, s.p)), -dot(s.p, cross(s.q, s.r)));
    return any(s.q != s.r) && (all(volumes > vec4(0.0)) || all(volumes < vec4(0.0)));
}

fn extend(s: Simplex, w: vec3f) -> Simplex {
    var best = nearer(nearer(edge_simplex(w, s.p), edge_simplex(w, s.q)), edge_simplex(w, s.r));
    best = try_triangle(best, w, s.p, s.q);
    best = try_triangle(best, w, s.q, s.r);
    return try_triangle(best, w, s.r, s.p);
}

// The best axis found between the cores, radii left out. Past `far` a rough answer is enough.
fn gjk_axis(a: Convex, b: Convex, far: f32) -> Axis {
    return gjk_axis_from(a, b, direction_or(b.position - a.position, vec3(0.0, 1.0, 0.0)), far);
}

fn gjk_axis_from(a: Convex, b: Convex, guess: vec3f, far: f32) -> Axis {
    var normal = guess;
    var best = Axis(normal, -FAR);
    var simplex: Simplex;
    var round = 0u;
    loop {
        let w = support(b, -normal) - support(a, normal);
        let separation = dot(w, normal);
        if separation >= best.separation {
            best = Axis(normal, separation);
        }
        var done = false;
        if round == 0u {
            simplex = Simplex(w, w, w, w);
        } else {
            let enough = select(0.999999, 0.9, best.separation > far) * length(simplex.nearest);
            let is_known = all(w == simplex.p) || all(w == simplex.q) || all(w == simplex.r);
            done = best.separation >= enough || is_known || (separation < 0.0 && encloses_origin(simplex, w));
            simplex = extend(simplex, w);
        }
        normal = direction_or(simplex.nearest, normal);
        round++;
        if done || round == GJK_ROUNDS {
            break;
        }
    }
    return best;
}

// The separation of cores that `apart_axis` cannot part.
const CORES_OVERLAP: f32 = -FAR;

// A cylinder or a cone with a tenth of its inner radius taken off all round. An uneven peel would favour one face.
fn peeled(c: Convex) -> Convex {
    var inner = c;
    if CURVED && c.kind == SHAPE_REVOLVED {
        let rim = abs(geometry_pool_at(c.vertices).vector.xy);
        if geometry_pool_at(c.vertices + 1u).vector.x > 0.0 {
            inner.scale = 1.0 - PEEL * min(rim.x, rim.y) / rim.xyx;
        } else {
            // A cone shrinks toward the middle of the largest ball in it.
            let ball_radius = 2.0 * rim.x * rim.y / (rim.x + length(vec2(rim.x, 2.0 * rim.y)));
            inner.scale = vec3(1.0 - PEEL);
            inner.position += c.axes[1] * (PEEL * (ball_radius - rim.y));
        }
    }
    return inner;
}

// The axis between cores that are more than `tolerance` apart. A curved one that just touches has no faces to take
// an axis from, so a smaller copy stands in for it, and the result is only a guess for `refined_axis`.
fn apart_axis(a: Convex, b: Convex, far: f32, tolerance: f32) -> Axis {
    let axis = gjk_axis(peeled(a), peeled(b), far);
    return Axis(axis.normal, select(CORES_OVERLAP, axis.separation, axis.separation > tolerance));
}

// The best axis near `guess` between two cores of which one is curved, whether they overlap or not.
//
// GJK needs a gap. So b is drawn back along the guess until there is one, and the axis across that gap is the next
// guess. Each round gives a separation at least as wide as the last, and a flat face is found in one.
fn refined_axis(a: Convex, b: Convex, guess: vec3f, far: f32, tolerance: f32) -> Axis {
    var best = Axis(guess, separation_along(a, b, guess));
    for (var round = 0u; round < REFINING_ROUNDS && best.separation <= far; round++) {
        let retreat = max(CLEARANCE * tolerance - best.separation, 0.0) * best.normal;
        var withdrawn = b;
        withdrawn.position += retreat;
        let found = gjk_axis_from(a, withdrawn, best.normal, FAR);
        let gain = found.separation - dot(retreat, found.normal) - best.separation;
        if gain > 0.0 {
            best = Axis(found.normal, best.separation + gain);
        }
        if gain < SETTLED * tolerance || all(retreat == vec3(0.0)) {
            break;
        }
    }
    return best;
}
