// What a pair's convex shape can reach of its level in this tick.
#import geometry/concave
#import contact/local_pair
#import types/level

// A box grown by a radius, and swept.
struct Reach {
    center: vec3f,
    half_axes: mat3x3f,
    radius: f32,
    travel: vec3f,
}

fn concave_in(c: LocalPair) -> ConcaveShape {
    return concave_of(c.a.shape, c.a.origin, c.a.rotation);
}

fn heart_of(p: PairShape) -> vec3f {
    return p.origin + rotate(p.rotation, p.shape.heart);
}

fn reach_of(c: LocalPair) -> Reach {
    let b = c.b.convex;
    let e = c.b.shape.extent;
    let by_level = min(length(c.a.turn), 2.0) * (distance(b.position, c.a.pivot) + length(e) + length(c.travel) + c.b.swing);
    let radius = b.radius + tick.margin + c.b.swing + by_level;
    return Reach(b.position, mat3x3(b.axes[0] * e.x, b.axes[1] * e.y, b.axes[2] * e.z), radius, c.travel);
}

// For telling which nodes a reach passes through.
struct Probe {
    center: vec3f,
    half_size: vec3f,
    inverse: vec3f,
}

fn probe_of(l: ConcaveShape, reach: Reach) -> Probe {
    let bounds = concave_local_bounds(l, reach.center, reach.half_axes, reach.radius);
    return Probe(0.5 * (bounds.lower + bounds.upper), 0.5 * (bounds.upper - bounds.lower), reciprocal(reach.travel * l.axes / l.scale));
}

fn reaches(probe: Probe, bounds: Bounds) -> bool {
    return crosses(widen(bounds, probe.half_size), probe.center, probe.inverse, 1.0);
}

// Whether it gets behind a plane.
fn dips_under(reach: Reach, normal: vec3f, point: vec3f) -> bool {
    let width = dot(abs(normal * reach.half_axes), vec3(1.0)) + reach.radius;
    return dot(reach.center - point, normal) + min(dot(reach.travel, normal), 0.0) <= width;
}
