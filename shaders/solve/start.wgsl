// One invocation per active body, before the first substep. Works out what stays fixed through the tick: the inverse
// inertia in world axes, the accelerations, the damping and the caps.
//
// Reads the body, its motion, its dynamics, its world's gravity, and its load, which is the force and torque of this
// tick alone. Writes its start state, free velocity and motion, and resets its delta rotation and load. A body whose
// acceleration is not finite is stopped and flagged as frozen.
//
// SEPARATE_START is on in a world with particles or with a gravity for each world of a batch. Without it nothing has to
// come before the first substep, so this kernel also does that substep's `solve/integrate_velocities`.
#import common/counts
#import common/for_each
#import common/inertia
#import common/speed
#import solve/free_velocity

#column read listed_bodies: u32
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write loads: Load
// Each world of a batch has an entry, which replaces the tick's gravity if its `w` is one.
#column read gravities: vec4f
#buffer read_write claims: array<Claims>
#column write start_states: StartState
#column write delta_rotations: DeltaRotation

const UNCAPPED: f32 = 3e38;
// A body that cannot be pushed, such as a kinematic one, keeps its velocity. It has no acceleration, damping or cap.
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

// The velocities in the result are left at zero.
fn free_velocity_of(slot: u32, properties: Dynamics, inertia: Inertia, load: Load) -> FreeVelocity {
    let damping_factors = exp(-tick.substep * vec2(properties.linear_damping, properties.angular_damping));
    let gravity = free_to_move(properties.locks) * properties.gravity_scale * gravity_on(slot);
    let acceleration = linear_response(inertia) * (properties.force + load.force) + gravity;
    let torque = properties.torque + load.torque;
    let signed_max_spin = select(1.0, -1.0, properties.gyroscopic == 1u) * spin_cap(properties);
    return FreeVelocity(
        vec3(0.0), min(properties.max_speed, tick.max_speed),
        vec3(0.0), signed_max_spin,
        acceleration, damping_factors.x,
        angular_response(inertia) * torque, damping_factors.y,
    );
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    let properties = dynamics_at(slot);
    let load = loads_at(slot);
    var velocity = Twist(motions_linear(slot), motions_angular(slot));
    var inertia = Inertia();
    var free = COASTING;
    var pseudo_velocity = 0u;
    if is_pushable(body.flags) && is_awake(body.flags) {
        inertia = world_inertia(body, properties);
        free = free_velocity_of(slot, properties, inertia, load);
        velocity.angular = clamp_length(velocity.angular, spin_cap(properties));
        pseudo_velocity = select(motions_pseudo_velocity(slot) & ~PSEUDO_RECENT, 0u, has(body.flags, BODY_TELEPORTED));
    }
    if !is_finite(free.acceleration * tick.dt) || !is_finite(free.angular_acceleration * tick.dt) {
        set_bodies_flags(slot, body.flags | BODY_FROZEN);
        inertia = Inertia();
        velocity = Twist();
        free = COASTING;
    }
    // A load acts for one tick. The test is on its bits, so that a NaN is cleared too.
    if any((bitcast<vec3u>(load.force) | bitcast<vec3u>(load.torque)) != vec3(0u)) {
        set_loads(slot, Load());
    }
    atomicStore(&claims[slot].above, 0u);
    let jacobi_load = atomicLoad(&claims[slot].load);
    let acceleration = length(free.acceleration);
    let start = StartState(velocity.linear, acceleration, velocity.angular, jacobi_load, body.rotation, inertia);
    set_start_states(slot, start);
    set_delta_rotations(slot, DeltaRotation());

    if !SEPARATE_START {
        velocity = apply_forces(free, velocity);
        if TUMBLES && has_gyroscopic_torque(free) {
            velocity.angular = apply_gyroscopic_torque(velocity.angular, vec3(0.0), body.rotation, properties);
        }
    }
    free.linear = velocity.linear;
    free.angular = velocity.angular;
    set_free_velocities(slot, free);
    set_motions(slot, Motion(velocity.linear, velocity.angular, vec3(0.0), pseudo_velocity, vec3(0.0), 0.0));
}
