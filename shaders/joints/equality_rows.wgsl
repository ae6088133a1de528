// The equality rows of a joint, which allow no motion: up to three linear and three angular rows, solved as one block.
// `joints/coordinates` defines r, d, x, y, z, V and M^-1.
//
//   linear row along u      C = u . d       J = (-u, -r_a x u, u, r_b x u)
//   angular row about u     C = u . e       J = (0, -u, 0, u)
//
//   kind               linear rows      angular rows       angular error e
//   spherical, mouse   world x, y, z
//   revolute           world x, y, z    x_a, y_a           z_a x z_b
//   weld               world x, y, z    world x, y, z      the rotation vector from frame a to frame b
//   prismatic          x_a, y_a         world x, y, z      the same rotation vector
//   wheel              x_a, y_a         along x_b x z_a    x_b . z_a, along that row
//   distance, pulley   none             none
//   general            see `general_rows`
//
// Directions that turn with body a have r_a + d in place of r_a. A row that a joint does not use is zero, and drops
// out.
//
// The block's response is the 6 by 6 matrix
//   K = J M^-1 J^T = | A    B |      A for the linear rows, D for the angular rows
//                    | B^T  D |
// K lambda = b is solved through the Schur complement S = D - B^T A^-1 B:
//   angular lambda = S^-1 (angular b - (A^-1 B)^T linear b)
//   linear lambda  = A^-1 linear b - (A^-1 B) angular lambda
//
// JOINT_EXTRAS is off in a world whose joints are all plain ball joints, and only A is then needed.
#import joints/coordinates

// M^-1. A linear part has a value for each axis of the world, which is zero along a locked axis.
struct InverseMasses {
    linear_a: vec3f,
    angular_a: mat3x3f,
    linear_b: vec3f,
    angular_b: mat3x3f,
}

// A value for each row, such as its error, its rate or its impulse.
alias RowValues = mat2x3f;
const LINEAR_ROWS = 0;
const ANGULAR_ROWS = 1;

struct EqualityRows {
    // The columns are the vectors u of the linear rows.
    directions: mat3x3f,
    // The columns are the vectors u of the angular rows.
    axes: mat3x3f,
    lever_a: vec3f,
    lever_b: vec3f,
    errors: RowValues,
}

// The inverse of K, in factors.
struct EffectiveMass {
    // The matrix A^-1.
    linear: mat3x3f,
    // The matrix A^-1 B.
    coupling: mat3x3f,
    // The matrix S^-1.
    angular: mat3x3f,
}

// A pivot under this fraction of its row's own diagonal entry is lost in rounding.
const PIVOT_TOLERANCE: f32 = 1e-6;
// A row along a locked axis of the bodies leaks into their free axes by rounding, and would hold those too. A response
// under this fraction of the bodies' largest is such a leak.
const LEAK_TOLERANCE: f32 = 1e-10;

// Multiplies impulses by M^-1.
fn velocity_change(inverse_masses: InverseMasses, applied: PairVector) -> PairVector {
    return PairVector(
        inverse_masses.linear_a * applied[LINEAR_A],
        inverse_masses.angular_a * applied[ANGULAR_A],
        inverse_masses.linear_b * applied[LINEAR_B],
        inverse_masses.angular_b * applied[ANGULAR_B],
    );
}

// The dot product over all twelve components, such as J V.
fn pair_dot(a: PairVector, b: PairVector) -> f32 {
    return dot(a[LINEAR_A], b[LINEAR_A]) + dot(a[ANGULAR_A], b[ANGULAR_A])
        + dot(a[LINEAR_B], b[LINEAR_B]) + dot(a[ANGULAR_B], b[ANGULAR_B]);
}

// A general joint has a row for each freedom that it locks. A linear one lies along an axis e of frame a. With (v, w)
// as the quaternion of frame b within frame a, an angular one has
//   C = 2 v . e,     u = w e + v x e
// which stays a unit vector however far the joint turns in the freedoms that it leaves.
fn general_rows(pose: JointPose, locks: u32) -> EqualityRows {
    let along = locked_freedoms(locks, 0u);
    let about = locked_freedoms(locks, FIRST_ROTATION);
    let e = pose.axes_a;
    let relative = compose(conjugate(pose.frame_a), pose.frame_b);
    let v = e * relative.xyz;
    let directions = mat3x3(e[0] * along.x, e[1] * along.y, e[2] * along.z);
    let axes = mat3x3(
        (relative.w * e[0] + cross(v, e[0])) * about.x,
        (relative.w * e[1] + cross(v, e[1])) * about.y,
        (relative.w * e[2] + cross(v, e[2])) * about.z,
    );
    let errors = RowValues(pose.gap * directions, 2.0 * relative.xyz * about);
    return EqualityRows(directions, axes, pose.lever_a + pose.gap, pose.lever_b, errors);
}

// Builds the rows from the table at the top of this file. `locks` counts only for a general joint.
fn equality_rows_of(pose: JointPose, locks: u32) -> EqualityRows {
    if is_general(pose.kind) {
        return general_rows(pose, locks);
    }
    let world_axes = mat3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    var equality = EqualityRows(world_axes, mat3x3f(), pose.lever_a, pose.lever_b, RowValues(pose.gap, vec3(0.0)));
    if !JOINT_EXTRAS {
        return equality;
    }
    if !joint_locks_point(pose.kind) {
        // A joint that slides has the two rows across its axis, and a rope has none.
        let weight = f32(joint_slides(pose.kind));
        equality.directions = mat3x3(pose.axes_a[0], pose.axes_a[1], vec3(0.0)) * weight;
        equality.lever_a += pose.gap * weight;
    }
    var error = turn_of(compose(pose.frame_b, conjugate(pose.frame_a)));
    if pose.kind == JOINT_WELD || pose.kind == JOINT_PRISMATIC {
        equality.axes = world_axes;
    } else if pose.kind == JOINT_REVOLUTE {
        equality.axes = mat3x3(pose.axes_a[0], pose.axes_a[1], vec3(0.0));
        // The cross product shrinks again past a right angle, and would leave a hinge that is upside down as it is. So
        // from there on it keeps a length of one.
        error = cross(pose.axes_a[2], pose.axes_b[2]);
        error = select(error, direction_or(error, pose.axes_a[0]), dot(pose.axes_a[2], pose.axes_b[2]) < 0.0);
    } else if pose.kind == JOINT_WHEEL {
        equality.axes[0] = direction_or(cross(pose.axes_b[0], pose.axes_a[2]), pose.axes_b[1]);
        error = equality.axes[0] * dot(pose.axes_b[0], pose.axes_a[2]);
    }
    equality.errors = RowValues(pose.gap * equality.directions, error * equality.axes);
    return equality;
}

// J^T lambda: the impulses on the bodies that the rows' impulses come to.
fn body_impulses(equality: EqualityRows, row_impulses: RowValues) -> PairVector {
    let linear = equality.directions * row_impulses[LINEAR_ROWS];
    let angular = equality.axes * row_impulses[ANGULAR_ROWS];
    return PairVector(
        -linear,
        -cross(equality.lever_a, linear) - angular,
        linear,
        cross(equality.lever_b, linear) + angular,
    );
}

// J V: the rate at which each row's error grows.
fn row_rates(equality: EqualityRows, velocities: PairVector) -> RowValues {
    let linear = velocities[LINEAR_B] + cross(velocities[ANGULAR_B], equality.lever_b)
        - velocities[LINEAR_A] - cross(velocities[ANGULAR_A], equality.lever_a);
    let angular = velocities[ANGULAR_B] - velocities[ANGULAR_A];
    return RowValues(linear * equality.directions, angular * equality.axes);
}

// Returns the matrix v v^T, multiplied by `scale`.
fn outer_square(v: vec3f, scale: f32) -> mat3x3f {
    return mat3x3(v * (v.x * scale), v * (v.y * scale), v * (v.z * scale));
}

// The reciprocal of `value`, or zero unless `value` is over `threshold`.
fn reciprocal_or_zero(value: f32, threshold: f32) -> f32 {
    return select(0.0, 1.0 / max(value, TINY), value > max(threshold, TINY));
}

fn diagonal_of(m: mat3x3f) -> vec3f {
    return vec3(m[0].x, m[1].y, m[2].z);
}

// The response along a Jacobian that rounding alone could leak through the bodies' axis locks.
fn lock_leak(inverse_masses: InverseMasses, jacobian: PairVector) -> f32 {
    let largest_responses = vec4(
        largest(inverse_masses.linear_a),
        largest(diagonal_of(inverse_masses.angular_a)),
        largest(inverse_masses.linear_b),
        largest(diagonal_of(inverse_masses.angular_b)),
    );
    let squared_sizes = vec4(
        length_squared(jacobian[LINEAR_A]),
        length_squared(jacobian[ANGULAR_A]),
        length_squared(jacobian[LINEAR_B]),
        length_squared(jacobian[ANGULAR_B]),
    );
    return LEAK_TOLERANCE * dot(largest_responses, squared_sizes);
}

// Inverts a symmetric matrix through its factors L D L^T, as the sum of r_i r_i^T / D_i over the rows r_i of L^-1.
//
// A row is left out if its pivot D_i is lost in the rounding of the matrix `scale`, or if the bodies' own axis locks
// hold the row already. `body_responses` has the bodies' summed inverse masses or inertias along the world's axes.
fn pseudo_inverse(k: mat3x3f, scale: mat3x3f, body_responses: vec3f) -> mat3x3f {
    let diagonal = diagonal_of(scale);
    let thresholds = PIVOT_TOLERANCE * diagonal + LEAK_TOLERANCE * largest(max(diagonal, body_responses));
    let inverse_d0 = reciprocal_or_zero(k[0].x, thresholds.x);
    // This is the first column of L, below the diagonal.
    let l = k[0].yz * inverse_d0;
    let inverse_d1 = reciprocal_or_zero(k[1].y - l.x * k[0].y, thresholds.y);
    let reduced_yz = k[1].z - l.y * k[0].y;
    let inverse_d2 = reciprocal_or_zero(k[2].z - l.y * k[0].z - reduced_yz * reduced_yz * inverse_d1, thresholds.z);
    let last_row = vec3(l.x * reduced_yz * inverse_d1 - l.y, -reduced_yz * inverse_d1, 1.0);
    return outer_square(vec3(1.0, 0.0, 0.0), inverse_d0)
        + outer_square(vec3(-l.x, 1.0, 0.0), inverse_d1)
        + outer_square(last_row, inverse_d2);
}

// The columns r x u, for the three directions u.
fn lever_moments(lever: vec3f, directions: mat3x3f) -> mat3x3f {
    return mat3x3(cross(lever, directions[0]), cross(lever, directions[1]), cross(lever, directions[2]));
}

// `softness` is added to the diagonal of A, for a spring that is given by its constants.
fn effective_mass_of(equality: EqualityRows, inverse_masses: InverseMasses, softness: f32) -> EffectiveMass {
    let directions = equality.directions;
    let moments_a = lever_moments(equality.lever_a, directions);
    let moments_b = lever_moments(equality.lever_b, directions);
    let spins_a = transpose(inverse_masses.angular_a * moments_a);
    let spins_b = transpose(inverse_masses.angular_b * moments_b);
    let linear_sum = inverse_masses.linear_a + inverse_masses.linear_b;
    let velocities = mat3x3(linear_sum * directions[0], linear_sum * directions[1], linear_sum * directions[2]);
    var block_a = transpose(directions) * velocities + spins_a * moments_a + spins_b * moments_b;
    if JOINT_EXTRAS {
        block_a += mat3x3(softness, 0.0, 0.0, 0.0, softness, 0.0, 0.0, 0.0, softness);
    }
    var mass = EffectiveMass(pseudo_inverse(block_a, block_a, linear_sum), mat3x3f(), mat3x3f());
    if JOINT_EXTRAS {
        let angular_sum = inverse_masses.angular_a + inverse_masses.angular_b;
        let block_b = (spins_a + spins_b) * equality.axes;
        let block_d = transpose(equality.axes) * (angular_sum * equality.axes);
        mass.coupling = mass.linear * block_b;
        let schur_complement = block_d - transpose(block_b) * mass.coupling;
        mass.angular = pseudo_inverse(schur_complement, block_d, diagonal_of(angular_sum));
    }
    return mass;
}

// Multiplies by K^-1, which gives the rows' impulses that change their rates by `rates`.
fn impulses_for_rates(mass: EffectiveMass, rates: RowValues) -> RowValues {
    if !JOINT_EXTRAS {
        return RowValues(mass.linear * rates[LINEAR_ROWS], vec3(0.0));
    }
    let angular = mass.angular * (rates[ANGULAR_ROWS] - rates[LINEAR_ROWS] * mass.coupling);
    return RowValues(mass.linear * rates[LINEAR_ROWS] - mass.coupling * angular, angular);
}

// Adds the equality rows' reaction to some impulses. The sum leaves the rows' rates as they were.
fn with_reaction(
    equality: EqualityRows,
    mass: EffectiveMass,
    inverse_masses: InverseMasses,
    applied: PairVector,
) -> PairVector {
    let rates = row_rates(equality, velocity_change(inverse_masses, applied));
    return applied - body_impulses(equality, impulses_for_rates(mass, rates));
}
