// The friction of a contact. It acts once for the whole manifold, at the middle of the patch, and not at each point.
// `constraint/contact` defines t1, t2, n, r, v and w. T is the matrix with the columns t1 and t2.
//
//   sliding   dC/dt = T^T (v_b + w_b x r_b - v_a - w_a x r_a) + surface velocity = 0
//             K = sum over both bodies of  T^T M^-1 T + (r x T)^T I^-1 (r x T)
//             |lambda| <= mu N
//   twist     dC/dt = n . (w_b - w_a) = 0
//             K = n^T (I_a^-1 + I_b^-1) n
//             |lambda| <= mu sum of (lambda_i d_i) + L N
//   rolling   dC/dt = T^T (w_b - w_a) = 0
//             K = T^T (I_a^-1 + I_b^-1) T
//             |lambda| <= L N
//
// Here mu is the coefficient of friction, lambda_i is point i's normal impulse, N is the sum of those, d_i is the
// point's distance from the middle, and L is the lever of rolling resistance. The caller works out the limits.
// Each `solve_` function applies its change to the bodies in `contact`, and returns the new accumulated impulse.
#import constraint/contact

// A 2 by 2 matrix with a trace of one counts as singular below this determinant.
const MIN_DETERMINANT: f32 = 1e-6;

// The accumulated impulse within a disc of radius `limit` that best cancels `velocity`.
//
// If the exact solution lies outside the disc, the step uses one effective mass for both axes, the inverse of K's
// larger eigenvalue. Clamping the exact solution would leave the friction askew to the sliding.
fn solve_within_disc(accumulated: vec2f, velocity: vec2f, k: mat2x2f, limit: f32) -> vec2f {
    // K and the velocity are both divided by the trace, so that the test for a singular K does not depend on the
    // masses.
    let trace = k[0].x + k[1].y;
    let scale = select(0.0, 1.0 / max(trace, TINY), trace > TINY);
    let unit_k = k * scale;
    let det = determinant(unit_k);
    let rhs = velocity * scale;

    let adjugate_rhs = vec2(unit_k[1].y * rhs.x - unit_k[1].x * rhs.y, unit_k[0].x * rhs.y - unit_k[0].y * rhs.x);
    let sticking = accumulated - adjugate_rhs / max(det, MIN_DETERMINANT);

    let larger_eigenvalue = 0.5 + sqrt(max(0.25 - det, 0.0));
    let unclamped = accumulated - rhs / larger_eigenvalue;
    let sliding = unclamped * min(1.0, limit / max(length(unclamped), TINY));
    return select(sliding, sticking, det > MIN_DETERMINANT && length(sticking) <= limit);
}

// One body's term of the K of sliding.
fn sliding_response(body: ContactBody, tangents: mat2x3f) -> mat2x2f {
    let angular_jacobian = mat2x3(cross(body.arm, tangents[0]), cross(body.arm, tangents[1]));
    let linear = mat2x3(body.inverse_mass * tangents[0], body.inverse_mass * tangents[1]);
    return transpose(angular_jacobian) * (body.inverse_inertia * angular_jacobian) + transpose(tangents) * linear;
}

// A tyre slips in proportion to its impulse, and at the limit by the speed `creep`. That is zero for any other contact.
fn solve_sliding(
    contact: ptr<function, Contact>,
    accumulated: vec2f,
    surface_velocity: vec2f,
    limit: f32,
    creep: f32,
) -> vec2f {
    let a = (*contact).a;
    let b = (*contact).b;
    let tangents = mat2x3((*contact).frame[0], (*contact).frame[1]);
    let relative_velocity = b.linear + cross(b.angular, b.arm) - a.linear - cross(a.angular, a.arm);
    var slip = relative_velocity * tangents + surface_velocity;
    var k = sliding_response(a, tangents) + sliding_response(b, tangents);
    if CONTACT_EXTRAS {
        let softness = creep / max(limit, 1.0 / FAR);
        slip += softness * accumulated;
        k += mat2x2(softness, 0.0, 0.0, softness);
    }
    let solved = solve_within_disc(accumulated, slip, k, limit);
    apply_impulse(contact, tangents * (solved - accumulated), vec3(0.0));
    return solved;
}

fn solve_twist(contact: ptr<function, Contact>, accumulated: f32, limit: f32) -> f32 {
    let normal = (*contact).frame[2];
    let k = dot(normal, (*contact).a.inverse_inertia * normal + (*contact).b.inverse_inertia * normal);
    let twist_rate = dot((*contact).b.angular - (*contact).a.angular, normal);
    let solved = clamp(accumulated - select(0.0, twist_rate / max(k, TINY), k > TINY), -limit, limit);
    apply_angular_impulse(contact, normal * (solved - accumulated));
    return solved;
}

fn solve_rolling(contact: ptr<function, Contact>, accumulated: vec2f, limit: f32) -> vec2f {
    let tangents = mat2x3((*contact).frame[0], (*contact).frame[1]);
    let k = transpose(tangents) * (((*contact).a.inverse_inertia + (*contact).b.inverse_inertia) * tangents);
    let rolling_rates = ((*contact).b.angular - (*contact).a.angular) * tangents;
    let solved = solve_within_disc(accumulated, rolling_rates, k, limit);
    apply_angular_impulse(contact, tangents * (solved - accumulated));
    return solved;
}
