// Vector and quaternion helpers, and floating-point checks. A quaternion is a `vec4f` in the order x, y, z, w.

// A distance that is greater than any in a world, and small enough to square.
const FAR: f32 = 1e18;
// A lower bound that keeps a divisor away from zero.
const TINY: f32 = 1e-30;

const PI: f32 = 3.14159265359;
const IDENTITY = vec4f(0.0, 0.0, 0.0, 1.0);

fn has(flags: u32, any_of: u32) -> bool {
    return (flags & any_of) != 0u;
}

// Whether no component is NaN or infinite. This tests the exponent bits, since a compiler may assume that `x != x` is
// false.
fn is_finite(v: vec3f) -> bool {
    let exponent = vec3(0x7f800000u);
    return all((bitcast<vec3u>(v) & exponent) != exponent);
}

// Metal cannot bitcast a packed member of a struct. Passing the member to this function unpacks it.
fn bits_of(v: vec3f) -> vec3u {
    return bitcast<vec3u>(v);
}

fn length_squared(v: vec3f) -> f32 {
    return dot(v, v);
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn least4(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

fn greatest4(v: vec4f) -> f32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

fn sum4(v: vec4f) -> f32 {
    return dot(v, vec4(1.0));
}

// A mask that is true in one component alone. FXC, a Direct3D shader compiler, cannot store to a component by a
// run-time index, so shaders `select` with this mask.
fn component_mask(component: u32) -> vec4<bool> {
    return vec4(0u, 1u, 2u, 3u) == vec4(component);
}

// Returns one in the first component that holds the least value, and zero in the others.
fn pick_least(v: vec4f) -> vec4f {
    let is = v == vec4(least4(v));
    return vec4f(vec4(is.x, is.y && !is.x, is.z && !any(is.xy), !any(is.xyz)));
}

// Shortens `v` to at most `limit`. This is safe for any finite vector, even one whose squared length overflows.
fn clamp_length(v: vec3f, limit: f32) -> vec3f {
    let tamed = v * min(1.0, FAR / max(largest(abs(v)), 1.0));
    let size = length(tamed);
    return select(v, tamed * (limit / max(size, TINY)), size > limit);
}

// Normalises `v`, or returns `fallback` if `v` is zero.
fn direction_or(v: vec3f, fallback: vec3f) -> vec3f {
    let size = dot(v, v);
    return select(fallback, v * inverseSqrt(max(size, TINY)), size > TINY);
}

// A right-handed frame whose last column is `n` (Duff et al. 2017).
fn frame_around(n: vec3f) -> mat3x3f {
    let s = select(-1.0, 1.0, n.z >= 0.0);
    let a = -1.0 / (s + n.z);
    let b = n.x * n.y * a;
    return mat3x3(vec3(1.0 + s * n.x * n.x * a, s * b, -s * n.x), vec3(b, s + n.y * n.y * a, -n.y), n);
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4(-q.xyz, q.w);
}

// The rotation `q` followed by `p`.
fn compose(p: vec4f, q: vec4f) -> vec4f {
    return vec4(p.w * q.xyz + q.w * p.xyz + cross(p.xyz, q.xyz), p.w * q.w - dot(p.xyz, q.xyz));
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

fn rotation_matrix(q: vec4f) -> mat3x3f {
    let d = 2.0 * q.xyz;
    let square = d * q.xyz;
    let mixed = d.yzx * q.zxy;
    let spin = d * q.w;
    return mat3x3(
        vec3(1.0 - square.y - square.z, mixed.z + spin.z, mixed.y - spin.y),
        vec3(mixed.z - spin.z, 1.0 - square.x - square.z, mixed.x + spin.x),
        vec3(mixed.y + spin.y, mixed.x - spin.x, 1.0 - square.x - square.y),
    );
}

// The quaternion of a rotation vector, which turns by its length about its direction. WGSL promises `sin` only an
// absolute error of 2^-11, which would swamp a slow spin, so small angles use the Taylor series in x, the square of
// half the angle.
fn rotation_by(rotation_vector: vec3f) -> vec4f {
    let x = 0.25 * dot(rotation_vector, rotation_vector);
    if x > 0.25 {
        let half = sqrt(x);
        return vec4(rotation_vector * (0.5 * sin(half) / half), cos(half));
    }
    let sine = 1.0 - x / 6.0 * (1.0 - x / 20.0 * (1.0 - x / 42.0));
    let cosine = 1.0 - x / 2.0 * (1.0 - x / 12.0 * (1.0 - x / 30.0));
    return vec4(rotation_vector * (0.5 * sine), cosine);
}

// The angle of the point (x, y), from -pi to pi, and zero at the origin. WGSL promises nothing of `atan2` where an
// argument is zero, and Metal gets that wrong, so the axes are handled here.
fn arctangent(y: f32, x: f32) -> f32 {
    let is_on_x_axis = abs(y) < TINY;
    let is_on_y_axis = abs(x) < TINY;
    let off_axes = atan2(select(y, 1.0, is_on_x_axis), select(x, 1.0, is_on_y_axis));
    let along_x = select(0.0, PI, x <= -TINY);
    let along_y = select(-0.5 * PI, 0.5 * PI, y > 0.0);
    return select(select(off_axes, along_y, is_on_y_axis), along_x, is_on_x_axis);
}

// The rotation vector of a quaternion, the short way round. This is the inverse of `rotation_by`.
fn turn_of(q: vec4f) -> vec3f {
    let sine = length(q.xyz);
    // This is half the angle over its sine. For a small angle it is taken from the Taylor series of asin(s) / s.
    let stretch = select(1.0 + sine * sine / 6.0, arctangent(sine, abs(q.w)) / max(sine, TINY), sine > 0.05);
    return q.xyz * (select(2.0, -2.0, q.w < 0.0) * stretch);
}

// Chris Wellons's "lowbias32" integer hash.
fn hash(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}
