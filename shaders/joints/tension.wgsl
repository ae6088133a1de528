// Keeps a light body steady under a heavy load.
//
// A load that pulls on a lever turns the body as a spring would, with a stiffness of the force times the lever. So does
// a torque whose axis turns with the bodies. The solver's rows know nothing of this geometric stiffness, so it is
// integrated explicitly, and blows up once it rings faster than the substeps can follow. A joint therefore lends each of
// its bodies the inertia that slows that ringing enough (Andrews, Teichmann and Kry 2017). In all but extreme cases
// that is none. Inertia resists only a change of spin, so it alters no pose of rest and brakes no rotor.
#import common/tick
#import joints/equality_rows

// With this multiple of the stiffness times the squared substep as its inertia, a body rings at half a radian a substep.
const INERTIA_OVER_STIFFNESS: f32 = 4.0;
// Nothing is lent until a body needs this multiple of its least moment of inertia. It would blow up at 16, where it rings
// at two radians a substep. Below that, a blow is answered with the body's true inertia.
const LENDING_THRESHOLD: f32 = 8.0;
// The most that is lent, as a multiple of the same. With more, its own would be lost in rounding.
const MOST_LENT_INERTIA: f32 = 1e5;
// Likewise: the most that one spring or drive may make it need, which leaves room for what other joints make of that.
const MOST_DRIVEN_INERTIA: f32 = 400.0;

// Of body a and of body b, roughly. It is huge for a body that cannot turn.
fn least_inertias(m: Masses) -> vec2f {
    return 1.0 / max(vec2(largest(diagonal_of(m.angular_a)), largest(diagonal_of(m.angular_b))), vec2(TINY));
}

// The inertia that each body needs to be steady under these impulses of a substep, and under a further `torque`.
fn inertias_needed(lock: Lock, impulses: Sides, torque: f32) -> vec2f {
    let forces = vec2(length(lock.lever_a) * length(impulses[0]), length(lock.lever_b) * length(impulses[2]));
    let moments = vec2(length(impulses[1]), length(impulses[3])) + torque;
    return INERTIA_OVER_STIFFNESS * tick.substep * (forces + moments);
}

// The inertia that each body needs for a wide gap to be closed by moving it. The rows take a turn to carry an anchor
// along a straight line, however far, and so would have a small body spin instead.
fn inertias_to_close(lock: Lock, m: Masses, gap: f32) -> vec2f {
    let reduced_mass = reciprocal_over(largest(m.linear_a + m.linear_b), 0.0);
    return reduced_mass * gap * vec2(length(lock.lever_a), length(lock.lever_b));
}

// The most units of these impulses that a spring or a drive may give. One of unbounded strength that is stalled would
// otherwise wind up until no inertia could be lent to match it. `ratio` is the `recovery_ratio` of the velocities that a
// unit gives. It may always reach a ratio of 1, or a motor could not lift a small weight on a long arm.
fn most_within_tension(lock: Lock, impulses: Sides, own: vec2f, ratio: f32) -> f32 {
    let shares = inertias_needed(lock, impulses, 0.0) / own / MOST_DRIVEN_INERTIA;
    return 1.0 / max(min(max(shares.x, shares.y), ratio), TINY);
}

// What is left of a change of spin when the body has `lent` more inertia about every axis: the inverse of
// 1 + lent * response. It is factored as in `pseudo_inverse`, but none of its pivots can be under 1.
fn share_with_inertia(lent: f32, response: mat3x3f) -> mat3x3f {
    let diagonal = 1.0 + lent * diagonal_of(response);
    let column = lent * response[0].yz;
    let first = 1.0 / diagonal.x;
    let l = column * first;
    let second = 1.0 / (diagonal.y - l.x * column.x);
    let mixed = lent * response[1].z - l.y * column.x;
    let third = 1.0 / (diagonal.z - l.y * column.y - mixed * mixed * second);
    let last = vec2(l.x * mixed * second - l.y, -mixed * second);
    let to_z = last * third;
    let xy = last.x * to_z.y - l.x * second;
    let xx = first + l.x * l.x * second + last.x * to_z.x;
    return mat3x3(vec3(xx, xy, to_z.x), vec3(xy, second + last.y * to_z.y, to_z.y), vec3(to_z, third));
}

// The product of two symmetric matrices that commute, which is symmetric too.
fn symmetric_product(a: mat3x3f, b: mat3x3f) -> mat3x3f {
    let x = a * b[0];
    let yz = dot(a[2], b[1]);
    return mat3x3(x, vec3(x.y, dot(a[1], b[1]), yz), vec3(x.z, yz, dot(a[2], b[2])));
}
