// A body's inverse mass and inverse inertia in world axes, with its locked axes taken out.
//
// An impulse P and an angular impulse L change the velocities by `linear_response * P` and `angular_response * L`.
#import common/state
#import types/body
#import types/scratch

// These two give a vector that is one on each free axis, and zero on each locked one.
fn free_to_move(locks: u32) -> vec3f {
    return vec3f((vec3(locks) & vec3(LOCK_X, LOCK_Y, LOCK_Z)) == vec3(0u));
}

fn free_to_turn(locks: u32) -> vec3f {
    return vec3f((vec3(locks) & vec3(LOCK_RX, LOCK_RY, LOCK_RZ)) == vec3(0u));
}

// Takes a locked axis out of an inverse inertia M. The lock supplies whatever torque stops the body from turning about
// that axis e, which leaves the Schur complement
//
//     M' = M - (M e) (M e)^T / (e^T M e).
//
// `column` is M e, and `pivot` is e^T M e. If `free` is one, M is returned unchanged.
fn hold_axis(inverse: mat3x3f, column: vec3f, pivot: f32, free: f32) -> mat3x3f {
    let scaled = column * select(1.0 / max(pivot, TINY), 0.0, free > 0.0);
    return inverse - mat3x3(scaled * column.x, scaled * column.y, scaled * column.z);
}

// Returns R D R^T, where D holds the inverse principal moments and R turns the principal axes into world axes. The
// result is zero for a body that impulses cannot move.
fn world_inertia(body: Body, dynamics: Dynamics) -> Inertia {
    if !is_pushable(body.flags) {
        return Inertia();
    }
    let r = rotation_matrix(compose(body.rotation, dynamics.principal_axes));
    let d = dynamics.inverse_moments;
    var m = mat3x3(r[0] * d.x, r[1] * d.y, r[2] * d.z) * transpose(r);
    let free = free_to_turn(dynamics.locks);
    m = hold_axis(m, m[0], m[0].x, free.x);
    m = hold_axis(m, m[1], m[1].y, free.y);
    m = hold_axis(m, m[2], m[2].z, free.z);
    let diagonal = vec3(m[0].x, m[1].y, m[2].z) * free;
    let mixed = vec3(m[1].z, m[2].x, m[0].y) * free.yzx * free.zxy;
    return Inertia(diagonal, dynamics.inverse_mass, mixed, dynamics.locks);
}

fn linear_response(inertia: Inertia) -> vec3f {
    return inertia.inverse_mass * free_to_move(inertia.locks);
}

fn angular_response(inertia: Inertia) -> mat3x3f {
    let d = inertia.diagonal;
    let m = inertia.mixed;
    return mat3x3(vec3(d.x, m.z, m.y), vec3(m.z, d.y, m.x), vec3(m.y, m.x, d.z));
}
