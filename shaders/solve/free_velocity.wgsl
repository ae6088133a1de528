// What a substep does to a body by itself: forces, damping and gyroscopic torque.
#import common/tick
#import types/body
#import types/scratch

#column read dynamics: Dynamics
#column read_write free_velocities: FreeVelocity

// Euler's equations by the implicit midpoint rule, which keeps both energy and momentum. No coupling of a
// real body exceeds 1, so under the spin cap a few fixed-point rounds converge. A rescale takes up the rest.
fn tumble(spin: vec3f, rotation: vec4f, d: Dynamics) -> vec3f {
    let axes = compose(rotation, d.principal_axes);
    let moments = largest(d.inverse_moments) / d.inverse_moments;
    let coupling = clamp((moments.yzx - moments.zxy) / moments, vec3(-1.0), vec3(1.0)) * tick.substep;
    let before = rotate(conjugate(axes), spin);
    var middle = before + 0.5 * coupling * before.yzx * before.zxy;
    middle = before + 0.5 * coupling * middle.yzx * middle.zxy;
    middle = before + 0.5 * coupling * middle.yzx * middle.zxy;
    var after = before + coupling * middle.yzx * middle.zxy;
    after *= sqrt(max(dot(before * moments, before), TINY) / max(dot(after * moments, after), TINY));
    return spin + rotate(axes, after - before);
}

fn tumbles(drift: FreeVelocity) -> bool {
    return drift.max_spin < 0.0;
}

// All but the tumbling.
fn drifted(drift: FreeVelocity, velocity: Twist) -> Twist {
    return Twist(
        clamp_length(velocity.linear * drift.linear_kept + tick.substep * drift.acceleration, drift.max_speed),
        clamp_length(velocity.angular * drift.angular_kept + tick.substep * drift.angular_acceleration, abs(drift.max_spin)),
    );
}
