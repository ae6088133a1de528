// Applies a batch's actions. One invocation is a world: it reads the world's actions in order, and writes motor
// targets, loads and wake requests. A joint whose target changes enters the active list.
//
// An action that is not a finite number does nothing.

#import constraint/wake_joint
#import types/batch

#buffer read channels: array<Channel>
#buffer read actions: array<f32>
#column read_write loads: Load

// The host puts the same bound on the targets that it is given.
const MAX_MOTOR_TARGET: f32 = 1e12;

fn item_count() -> u32 {
    return tick.worlds;
}

fn action(index: u32) -> f32 {
    return select(0.0, actions[index], is_finite(vec3(actions[index])));
}

fn run(world: u32) {
    for (var index = 0u; index < arrayLength(&channels); index++) {
        let channel = channels[index];
        let slot = channel.slot + world;
        let first = world * channel.stride + channel.first;
        if channel.kind == CHANNEL_MOTOR {
            let wanted = actions[first];
            if slot < tick.joint_slots && is_finite(vec3(wanted)) && joint_states_targets(slot).x != wanted {
                let bounded = clamp(wanted, -MAX_MOTOR_TARGET, MAX_MOTOR_TARGET);
                set_joint_states_targets(slot, vec4(bounded, joint_states_targets(slot).yzw));
                wake_joint(slot);
            }
            continue;
        }
        let applied = vec3(action(first), action(first + 1u), action(first + 2u));
        if slot < tick.body_slots && any(applied != vec3(0.0)) && has(bodies_flags(slot), BODY_DYNAMIC) {
            let load = loads_at(slot);
            let is_force = channel.kind == CHANNEL_FORCE;
            let force = select(load.force, load.force + applied, is_force);
            let torque = select(load.torque + applied, load.torque, is_force);
            set_loads(slot, Load(force, torque));
            wake_body(slot);
        }
    }
}
