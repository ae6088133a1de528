// One invocation per listed body. Works out what stays fixed through the substeps, and spends the tick's load.
// Without SEPARATE_START no particles come first, so it starts the first substep too.
#import common/counts
#import common/for_each
#import common/inertia
#import common/speed
#import solve/free_velocity

#column read listed_bodies: u32
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write loads: Load
// With SEPARATE_START, by world: its own gravity, if `w` is one.
#column read gravities: vec4f
#column write inertias: Inertia
#column write start_states: StartState
#column write delta_rotations: DeltaRotation

// What cannot be pushed keeps its velocity.
const UNCAPPED: f32 = 3e38;
const COASTING = FreeVelocity(vec3(0.0), UNCAPPED, vec3(0.0), UNCAPPED, vec3(0.0), 1.0, vec3(0.0), 1.0);

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn gravity_on(slot: u32) -> vec3f {
    if SEPARATE_START {
        return select(tick.gravity, gravities_at(world_of(slot)).xyz, gravities_at(world_of(slot)).w == 1.0);
    }
    return tick.gravity;
}

fn drift_of(slot: u32, d: Dynamics, inertia: Inertia, load: Load) -> FreeVelocity {
    let kept = exp(-tick.substep * vec2(d.linear_damping, d.angular_damping));
    let torque = d.torque + load.torque;
    return FreeVelocity(
        vec3(0.0), min(d.max_speed, tick.max_speed),
        vec3(0.0), select(1.0, -1.0, d.gyroscopic == 1u) * spin_cap(d),
        linear_response(inertia) * (d.force + load.force) + free_to_move(d.locks) * d.gravity_scale * gravity_on(slot), kept.x,
        angular_response(inertia) * torque, kept.y,
    );
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    let d = dynamics_at(slot);
    let load = loads_at(slot);
    var velocity = Twist(motions_linear(slot), motions_angular(slot));
    var inertia = Inertia();
    var drift = COASTING;
    var pseudo_velocity = 0u;
    if is_pushable(body.flags) && is_awake(body.flags) {
        inertia = world_inertia(body, d);
        drift = drift_of(slot, d, inertia, load);
        velocity.angular = clamp_length(velocity.angular, spin_cap(d));
        pseudo_velocity = select(motions_pseudo_velocity(slot) & ~PSEUDO_RECENT, 0u, has(body.flags, BODY_TELEPORTED));
    }
    if !is_finite(drift.acceleration * tick.dt) || !is_finite(drift.angular_acceleration * tick.dt) {
        set_bodies_flags(slot, body.flags | BODY_FROZEN);
        inertia = Inertia();
        velocity = Twist();
        drift = COASTING;
    }
    if any((bitcast<vec3u>(load.force) | bitcast<vec3u>(load.torque)) != vec3(0u)) {
        set_loads(slot, Load());
    }
    set_inertias(slot, inertia);
    set_start_states(slot, StartState(velocity.linear, length(drift.acceleration), velocity.angular, body.rotation));
    set_delta_rotations(slot, DeltaRotation());

    if !SEPARATE_START {
        velocity = drifted(drift, velocity);
        if TUMBLES && tumbles(drift) {
            velocity.angular = tumble(velocity.angular, body.rotation, d);
        }
    }
    drift.linear = velocity.linear;
    drift.angular = velocity.angular;
    set_free_velocities(slot, drift);
    set_motions(slot, Motion(velocity.linear, velocity.angular, vec3(0.0), pseudo_velocity, vec3(0.0), 0.0));
}
