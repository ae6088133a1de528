// Axis-aligned boxes. An empty one is inside out, so it overlaps nothing and adds nothing to a union.
#import common/math

struct Bounds {
    lower: vec3f,
    upper: vec3f,
}

const EMPTY = Bounds(vec3(FAR), vec3(-FAR));

fn overlaps(a: Bounds, b: Bounds) -> bool {
    return all(max(a.lower, b.lower) <= min(a.upper, b.upper));
}

fn contains(outer: Bounds, inner: Bounds) -> bool {
    return all(outer.lower <= inner.lower) && all(inner.upper <= outer.upper);
}

// For `crosses`.
fn reciprocal(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3(1e-12), abs(direction) < vec3(1e-12));
}

// Whether a ray meets a box within `reach` times its direction.
fn crosses(bounds: Bounds, origin: vec3f, inverse: vec3f, reach: f32) -> bool {
    let near = (bounds.lower - origin) * inverse;
    let far = (bounds.upper - origin) * inverse;
    let exit = min(-largest(-max(near, far)), reach);
    return bounds.lower.x <= bounds.upper.x && max(largest(min(near, far)), 0.0) <= exit * 1.00001;
}

fn enclose(a: Bounds, b: Bounds) -> Bounds {
    return Bounds(min(a.lower, b.lower), max(a.upper, b.upper));
}

fn widen(bounds: Bounds, by: vec3f) -> Bounds {
    return Bounds(bounds.lower - by, bounds.upper + by);
}
