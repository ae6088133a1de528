// One invocation per listed body. Applies a substep's forces, damping and gyroscopic torque, and warm starts.
//
// Rows and inertias are fixed through a tick, so applying every accumulated impulse again would change a
// body's velocity by exactly what the constraints changed it by in the substep before. Adding that
// difference replaces a pass over all the colours.
#import common/counts
#import common/for_each
#import common/speed
#import common/inertia
#import types/particle
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage> bodies: array<Body>;
#sheet dynamics: Dynamics
var<storage, read_write> motions: array<Motion>;
// What each velocity would be without this substep's constraints.
#sheet free_velocities: Twist
#sheet displacements: Displacement
#sheet integrations: Integration
// With EXTRAS: what particles have pushed each body by since the last substep, which is not to be repeated.
var<storage, read_write> splashes: array<Splash>;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// Euler's equations by the implicit midpoint rule, which keeps both energy and momentum. No coupling of a
// real body exceeds 1, so under the spin cap a few fixed-point rounds converge. A rescale takes up the rest.
fn tumble(spin: vec3f, axes: vec4f, inverse_moments: vec3f) -> vec3f {
    let moments = largest(inverse_moments) / inverse_moments;
    let coupling = clamp((moments.yzx - moments.zxy) / moments, vec3(-1.0), vec3(1.0)) * tick.substep;
    let before = rotate(conjugate(axes), spin);
    var middle = before + 0.5 * coupling * before.yzx * before.zxy;
    middle = before + 0.5 * coupling * middle.yzx * middle.zxy;
    middle = before + 0.5 * coupling * middle.yzx * middle.zxy;
    var after = before + coupling * middle.yzx * middle.zxy;
    after *= sqrt(max(dot(before * moments, before), TINY) / max(dot(after * moments, after), TINY));
    return spin + rotate(axes, after - before);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let flags = bodies[slot].flags;
    if !is_pushable(flags) || !is_awake(flags) {
        return;
    }
    let d = dynamics_at(slot);
    let motion = motions[slot];
    let integration = integrations_at(slot);

    let kept = exp(-tick.substep * vec2(d.linear_damping, d.angular_damping));
    let linear = clamp_length(motion.linear * kept.x + tick.substep * integration.acceleration, min(d.max_speed, tick.max_speed));
    var angular = clamp_length(motion.angular * kept.y + tick.substep * integration.angular_acceleration, spin_cap(d));
    if d.gyroscopic == 1u {
        let rotation = compose(displacements_at(slot).change + IDENTITY, integration.start_rotation);
        angular = tumble(angular, compose(rotation, d.principal_axes), d.inverse_moments);
    }

    var free = free_velocities_at(slot);
    if EXTRAS {
        free = Twist(free.linear + splashes[slot].linear, free.angular + splashes[slot].angular);
        splashes[slot].linear = vec3(0.0);
        splashes[slot].angular = vec3(0.0);
        atomicStore(&splashes[slot].load, 0u);
    }
    set_free_velocities(slot, Twist(linear, angular));
    motions[slot].linear = linear + (motion.linear - free.linear);
    motions[slot].angular = angular + (motion.angular - free.angular);
}
