// One invocation per listed body. Works out what stays fixed through the substeps, and spends the tick's load.
#import common/counts
#import common/for_each
#import common/speed
#import common/inertia
#import types/scratch

var<storage> listed_bodies: array<u32>;
#sheet dynamics: Dynamics
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> loads: array<Load>;
// With EXTRAS, by world: its own gravity, if `w` is one.
var<storage> gravities: array<vec4f>;
#sheet inertias: Inertia
#sheet integrations: Integration
#sheet displacements: Displacement
#sheet free_velocities: Twist

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn gravity_on(slot: u32) -> vec3f {
    if EXTRAS {
        return select(tick.gravity, gravities[world_of(slot)].xyz, gravities[world_of(slot)].w == 1.0);
    }
    return tick.gravity;
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let body = bodies[slot];
    let d = dynamics_at(slot);
    let load = loads[slot];
    set_displacements(slot, Displacement());
    if !is_awake(body.flags) {
        loads[slot] = Load();
        set_inertias(slot, Inertia());
        set_integrations(slot, Integration());
        return;
    }
    var inertia = world_inertia(body, d);
    var motion = Twist(motions[slot].linear, motions[slot].angular);
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    if is_pushable(body.flags) {
        linear = linear_response(inertia) * (d.force + load.force) + free_to_move(d.locks) * d.gravity_scale * gravity_on(slot);
        angular = angular_response(inertia) * (d.torque + load.torque);
        motion.angular = clamp_length(motion.angular, spin_cap(d));
    }
    if !is_finite(linear * tick.dt) || !is_finite(angular * tick.dt) {
        bodies[slot].flags = body.flags | BODY_FROZEN;
        inertia = Inertia();
        motion = Twist();
        linear = vec3(0.0);
        angular = vec3(0.0);
    }
    loads[slot] = Load();
    set_inertias(slot, inertia);
    motions[slot].linear = motion.linear;
    motions[slot].angular = motion.angular;
    set_free_velocities(slot, motion);
    set_integrations(slot, Integration(linear, angular, motion.linear, motion.angular, body.rotation));
}
