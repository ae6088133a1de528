// Axis-aligned bounding boxes.
#import common/math

struct Bounds {
    lower: vec3f,
    upper: vec3f,
}

// The empty box is inside out, so it overlaps nothing and adds nothing to a union.
const EMPTY = Bounds(vec3(FAR), vec3(-FAR));

// A smaller component of a ray's direction is replaced by this one, so that the reciprocal is finite.
const MIN_DIRECTION: f32 = 1e-12;
// The slab test stretches the distance at which a ray leaves a box by this factor, so rounding cannot lose a thin box.
const SLAB_TOLERANCE: f32 = 1.00001;

fn overlaps(a: Bounds, b: Bounds) -> bool {
    return all(max(a.lower, b.lower) <= min(a.upper, b.upper));
}

fn contains(outer: Bounds, inner: Bounds) -> bool {
    return all(outer.lower <= inner.lower) && all(inner.upper <= outer.upper);
}

// Returns the `inverse_direction` that `ray_hits_bounds` takes.
fn reciprocal(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3(MIN_DIRECTION), abs(direction) < vec3(MIN_DIRECTION));
}

// The slab test: whether origin + t direction lies in the box for some t from 0 to `reach`.
fn ray_hits_bounds(bounds: Bounds, origin: vec3f, inverse_direction: vec3f, reach: f32) -> bool {
    let to_lower = (bounds.lower - origin) * inverse_direction;
    let to_upper = (bounds.upper - origin) * inverse_direction;
    let exit = min(-largest(-max(to_lower, to_upper)), reach);
    let is_filled = bounds.lower.x <= bounds.upper.x;
    return is_filled && max(largest(min(to_lower, to_upper)), 0.0) <= exit * SLAB_TOLERANCE;
}

fn enclose(a: Bounds, b: Bounds) -> Bounds {
    return Bounds(min(a.lower, b.lower), max(a.upper, b.upper));
}

fn widen(bounds: Bounds, padding: vec3f) -> Bounds {
    return Bounds(bounds.lower - padding, bounds.upper + padding);
}
