// What a substep of length h does to a body's velocity without constraints: forces, damping and gyroscopic torque.
//
//   v' = v exp(-h damping) + h acceleration,   capped at the body's greatest speed, and likewise for the spin
#import common/tick
#import types/body
#import types/scratch

#column read dynamics: Dynamics
#column read_write free_velocities: FreeVelocity

// The spin after a substep of gyroscopic torque. Along the principal axes, with the moments I, Euler's equations are
//   dw_x/dt = (I_y - I_z) / I_x  w_y w_z,   and likewise for the other two axes.
//
// They are integrated by the implicit midpoint rule, which conserves both the energy and the size of the angular
// momentum. No real body has |I_y - I_z| / I_x over 1, so under the cap on spin three fixed-point iterations converge.
// A final rescaling restores the energy exactly.
//
// `from_constraints` is how much the constraints are expected to have changed the spin by the middle of the substep.
// Without it their torque would act a little askew, and a top would slowly right itself.
fn apply_gyroscopic_torque(spin: vec3f, from_constraints: vec3f, rotation: vec4f, properties: Dynamics) -> vec3f {
    let principal_axes = compose(rotation, properties.principal_axes);
    // Only the ratios of the moments matter.
    let moments = largest(properties.inverse_moments) / properties.inverse_moments;
    let coupling = clamp((moments.yzx - moments.zxy) / moments, vec3(-1.0), vec3(1.0)) * tick.substep;
    let before = rotate(conjugate(principal_axes), spin);
    let pushed = before + rotate(conjugate(principal_axes), from_constraints);
    var midpoint = pushed + 0.5 * coupling * pushed.yzx * pushed.zxy;
    midpoint = pushed + 0.5 * coupling * midpoint.yzx * midpoint.zxy;
    midpoint = pushed + 0.5 * coupling * midpoint.yzx * midpoint.zxy;
    var after = before + coupling * midpoint.yzx * midpoint.zxy;
    after *= sqrt(max(dot(before * moments, before), TINY) / max(dot(after * moments, after), TINY));
    return spin + rotate(principal_axes, after - before);
}

// The sign of the cap on spin holds this flag.
fn has_gyroscopic_torque(free: FreeVelocity) -> bool {
    return free.max_spin < 0.0;
}

// The velocity after a substep of forces and damping.
fn apply_forces(free: FreeVelocity, velocity: Twist) -> Twist {
    let linear = velocity.linear * free.linear_kept + tick.substep * free.acceleration;
    let angular = velocity.angular * free.angular_kept + tick.substep * free.angular_acceleration;
    return Twist(clamp_length(linear, free.max_speed), clamp_length(angular, abs(free.max_spin)));
}
