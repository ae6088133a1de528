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

fn enclose(a: Bounds, b: Bounds) -> Bounds {
    return Bounds(min(a.lower, b.lower), max(a.upper, b.upper));
}

fn widen(bounds: Bounds, by: vec3f) -> Bounds {
    return Bounds(bounds.lower - by, bounds.upper + by);
}
