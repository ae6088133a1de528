// Keeps a light body steady under a heavy load.
//
// A load F that pulls on a lever r turns the body as a spring would, with the geometric stiffness k = |F| |r|. So does
// a torque whose axis turns with the bodies. The solver's rows know nothing of this stiffness, so it is integrated
// explicitly. With a substep h, a body of inertia I then rings at h sqrt(k / I) radians a substep, and blows up at 2.
//
// While it is solved, a joint therefore adds to each of its bodies the inertia that slows this ringing enough (Andrews,
// Teichmann and Kry 2017). In all but extreme cases it adds none. Inertia resists only a change of spin, so it alters
// no resting pose and brakes no rotor.
#import common/tick
#import joints/equality_rows

// A body needs this multiple of k h^2 as its inertia. It then rings at half a radian a substep.
const INERTIA_OVER_STIFFNESS: f32 = 4.0;
// Nothing is added until a body needs this multiple of its least moment of inertia, so an ordinary blow is answered
// with the body's true inertia. The body would blow up at a multiple of 16.
const ADDED_INERTIA_THRESHOLD: f32 = 8.0;
// The most that is added, as a multiple of the least moment of inertia. With more, the body's own inertia would be lost
// in rounding.
const MAX_ADDED_INERTIA: f32 = 1e5;
// The most that one spring or drive may make a body need, as a multiple of the least moment of inertia. This leaves
// room for the loads that the drive causes in other joints.
const MAX_DRIVEN_INERTIA: f32 = 400.0;

// Roughly the least moment of inertia of body a and of body b. It is huge for a body that cannot turn.
fn least_inertias(inverse_masses: InverseMasses) -> vec2f {
    let largest_a = largest(diagonal_of(inverse_masses.angular_a));
    let largest_b = largest(diagonal_of(inverse_masses.angular_b));
    return 1.0 / max(vec2(largest_a, largest_b), vec2(TINY));
}

// The inertia that each body needs to be steady under the impulses of one substep, and under a further angular impulse
// of the size `extra_torque`.
fn inertias_for_load(equality: EqualityRows, applied: PairVector, extra_torque: f32) -> vec2f {
    let from_forces = vec2(
        length(equality.lever_a) * length(applied[LINEAR_A]),
        length(equality.lever_b) * length(applied[LINEAR_B]),
    );
    let from_torques = vec2(length(applied[ANGULAR_A]), length(applied[ANGULAR_B])) + extra_torque;
    return INERTIA_OVER_STIFFNESS * tick.substep * (from_forces + from_torques);
}

// The inertia that each body needs so that a wide gap is closed by moving the body. The linearised rows assume that a
// turn carries an anchor along a straight line, however far, and so would make a small body spin instead.
fn inertias_for_gap(equality: EqualityRows, inverse_masses: InverseMasses, gap: f32) -> vec2f {
    let reduced_mass = reciprocal_or_zero(largest(inverse_masses.linear_a + inverse_masses.linear_b), 0.0);
    return reduced_mass * gap * vec2(length(equality.lever_a), length(equality.lever_b));
}

// The most units of `unit_impulses` that a spring or a drive may give. A stalled drive of unbounded strength would
// otherwise wind up until no added inertia could match it. `ratio` is the `recovery_ratio` of the velocities that one
// unit gives. The drive may always reach a ratio of 1, or a motor could not lift a small weight on a long arm.
fn max_impulse_within_tension(
    equality: EqualityRows,
    unit_impulses: PairVector,
    own_inertias: vec2f,
    ratio: f32,
) -> f32 {
    let fractions = inertias_for_load(equality, unit_impulses, 0.0) / own_inertias / MAX_DRIVEN_INERTIA;
    return 1.0 / max(min(max(fractions.x, fractions.y), ratio), TINY);
}

// The matrix (1 + added I^-1)^-1, which says what is left of a change of spin once the body has `added` more inertia
// about every axis. It is factored as in `pseudo_inverse`, but no pivot can be under 1.
fn added_inertia_scale(added: f32, inverse_inertia: mat3x3f) -> mat3x3f {
    let diagonal = 1.0 + added * diagonal_of(inverse_inertia);
    let column = added * inverse_inertia[0].yz;
    let inverse_d0 = 1.0 / diagonal.x;
    let l = column * inverse_d0;
    let inverse_d1 = 1.0 / (diagonal.y - l.x * column.x);
    let reduced_yz = added * inverse_inertia[1].z - l.y * column.x;
    let inverse_d2 = 1.0 / (diagonal.z - l.y * column.y - reduced_yz * reduced_yz * inverse_d1);
    let last_row = vec2(l.x * reduced_yz * inverse_d1 - l.y, -reduced_yz * inverse_d1);

    // These are the entries of the symmetric result.
    let xz_yz = last_row * inverse_d2;
    let xy = last_row.x * xz_yz.y - l.x * inverse_d1;
    let xx = inverse_d0 + l.x * l.x * inverse_d1 + last_row.x * xz_yz.x;
    let yy = inverse_d1 + last_row.y * xz_yz.y;
    return mat3x3(vec3(xx, xy, xz_yz.x), vec3(xy, yy, xz_yz.y), vec3(xz_yz, inverse_d2));
}

// The product of two symmetric matrices that commute. It is symmetric too, so only six entries are worked out.
fn symmetric_product(a: mat3x3f, b: mat3x3f) -> mat3x3f {
    let x = a * b[0];
    let yz = dot(a[2], b[1]);
    return mat3x3(x, vec3(x.y, dot(a[1], b[1]), yz), vec3(x.z, yz, dot(a[2], b[2])));
}
