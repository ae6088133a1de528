// The non-penetration constraint of a contact's four points. `constraint/contact` defines n, r, x_i, y_i and s_i.
//
//   C_i = separation of point i >= 0,   with a normal impulse  lambda_i >= 0
//   dC_i/dt = s_i = s0 + x_i s1 + y_i s2
//
// The four points act on the bodies through only three numbers, (s0, s1, s2). With J as the Jacobian of those three,
//   K3 = sum over both bodies of J (M^-1, I^-1) J^T      3 by 3
//   K  = P K3 P^T                                        4 by 4, where row i of P is (1, x_i, y_i)
// K says how each point's velocity responds to an impulse at each other point. So the points can be iterated against
// each other in registers for a few multiplications, and the bodies' velocities are changed once, at the end.
//
// Each point is a soft constraint with the effective mass m_i = 1 / K_ii:
//   s_i + bias_i + compliance_i lambda_i / m_i = 0
#import constraint/contact
#import solve/sweep

// The impulse of a soft point is over-relaxed by this factor. In a tall stack the impulses lag the load by many
// substeps, and that lag turns damping into growth once (2 pi f)^2 exceeds 1 + this factor, where f is the spring's
// frequency in cycles per substep. This value allows the stiffness that a column of 20 boxes needs.
const OVER_RELAXATION: f32 = 1.6;

// The terms of the four points' soft constraints. A rigid point has a compliance of zero.
struct NormalTargets {
    bias: vec4f,
    compliance: vec4f,
    // The speed that a unit impulse stands for in a spring whose stiffness is given. That adds m_i times this to each
    // point's compliance.
    softness: f32,
    // No impulse is added to make a point separate faster than this.
    max_push_speed: f32,
}

// One body's term of K3.
fn patch_response(body: ContactBody, frame: mat3x3f) -> mat3x3f {
    let angular_jacobian = mat3x3(cross(body.arm, frame[2]), -frame[1], frame[0]);
    var response = transpose(angular_jacobian) * (body.inverse_inertia * angular_jacobian);
    response[0].x += dot(body.inverse_mass * frame[2], frame[2]);
    return response;
}

// The state of projected Gauss-Seidel over the four points.
struct PointSolver {
    // The matrix K.
    response: mat4x4f,
    effective_masses: vec4f,
    velocities: vec4f,
    accumulated: vec4f,
}

// Solves one point. The change is that of the soft constraint, or the rigid one that reaches the fastest push-out if
// that is less. Capping the bias instead would cap the force too, and a heavy enough load would sink for ever.
// `scales` has 1 / (1 + compliance) for each point.
fn solve_point(solver: ptr<function, PointSolver>, targets: NormalTargets, scales: vec4f, point: u32) {
    let velocity = (*solver).velocities[point];
    let mass = (*solver).effective_masses[point];
    let impulse = (*solver).accumulated[point];
    let soft = -(mass * (velocity + targets.bias[point]) + targets.compliance[point] * impulse) * scales[point];
    let change = max(min(soft, mass * (targets.max_push_speed - velocity)), -impulse);
    (*solver).accumulated = select((*solver).accumulated, vec4(impulse + change), component_mask(point));
    (*solver).velocities += (*solver).response[point] * change;
}

// Solves the four points, applies the change to the bodies in `contact`, and returns the new accumulated impulses.
fn solve_normal(contact: ptr<function, Contact>, wanted: NormalTargets, accumulated: vec4f, iterations: u32) -> vec4f {
    let k3 = patch_response((*contact).a, (*contact).frame) + patch_response((*contact).b, (*contact).frame);
    let points = mat3x4(vec4(1.0), (*contact).us, (*contact).vs);
    let k = points * (k3 * transpose(points));
    let diagonal = vec4(k[0].x, k[1].y, k[2].z, k[3].w);
    let effective_masses = select(vec4(0.0), 1.0 / max(diagonal, vec4(TINY)), diagonal > vec4(TINY));
    var targets = wanted;
    if CONTACT_EXTRAS {
        targets.compliance += wanted.softness * effective_masses;
    }
    let scales = 1.0 / (1.0 + targets.compliance);
    let a = (*contact).a;
    let b = (*contact).b;
    let velocities = normal_velocities(*contact, a.linear, a.angular, b.linear, b.angular);

    var solver = PointSolver(k, effective_masses, velocities, accumulated);
    var iteration = 0u;
    loop {
        // An iteration goes there and back, so that no point is favoured.
        solve_point(&solver, targets, scales, 0u);
        solve_point(&solver, targets, scales, 1u);
        solve_point(&solver, targets, scales, 2u);
        solve_point(&solver, targets, scales, 3u);
        solve_point(&solver, targets, scales, 2u);
        solve_point(&solver, targets, scales, 1u);
        solve_point(&solver, targets, scales, 0u);
        iteration++;
        if iteration >= iterations {
            break;
        }
    }

    var relaxation = select(vec4(1.0), vec4(OVER_RELAXATION), wanted.compliance > vec4(0.0));
    if ZONED {
        relaxation = vec4(sweep.relaxation);
    }
    let change = max((solver.accumulated - accumulated) * relaxation, -accumulated);
    apply_impulse(contact, (*contact).frame[2] * sum4(change), patch_moment(*contact, change));
    return accumulated + change;
}
