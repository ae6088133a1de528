// The distance between two convex cores (Gilbert, Johnson and Keerthi 1988).
//
// Only a direction is wanted, so there are no barycentric weights, and the separation returned is measured
// along that direction. It is a lower bound however the iteration ends: rounding can cost time, never a contact.
#import geometry/convex

const GJK_ROUNDS: u32 = 24u;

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
fn core_axis(a: Convex, b: Convex, far: f32) -> Axis {
    var normal = direction_or(b.position - a.position, vec3(0.0, 1.0, 0.0));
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

// A cylinder with a tenth of its thickness taken off all round, or a cone a tenth smaller.
fn peeled(c: Convex) -> Convex {
    var inner = c;
    if c.kind == SHAPE_REVOLVED {
        let rim = abs(hulls_at(c.vertices).vector.xyx);
        inner.scale = 1.0 - 0.1 * select(vec3(1.0), min(rim.x, rim.y) / rim, hulls_at(c.vertices + 1u).vector.x > 0.0);
    }
    return inner;
}

// The axis between cores that are more than `tolerance` apart. A curved one that just touches has no
// faces to take an axis from, so it gets that of a smaller copy.
fn apart_axis(a: Convex, b: Convex, far: f32, tolerance: f32) -> Axis {
    var axis = core_axis(a, b, far);
    let is_curved = a.kind == SHAPE_REVOLVED || b.kind == SHAPE_REVOLVED;
    if CURVED && is_curved && axis.separation <= 4.0 * tolerance {
        let inner = core_axis(peeled(a), peeled(b), FAR);
        if inner.separation > tolerance {
            return Axis(inner.normal, dot(support(b, -inner.normal) - support(a, inner.normal), inner.normal));
        }
    }
    return Axis(axis.normal, select(CORES_OVERLAP, axis.separation, axis.separation > tolerance));
}
