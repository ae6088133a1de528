// One invocation per world. Applies its actions in order. A number that is not finite is no action.

#import constraint/wake_joint
#import types/batch

var<storage> channels: array<Channel>;
var<storage> actions: array<f32>;
var<storage, read_write> loads: array<Load>;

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
            if slot < tick.joint_slots && is_finite(vec3(actions[first])) && joint_states[slot].targets.x != actions[first] {
                joint_states[slot].targets.x = clamp(actions[first], -1e12, 1e12);
                wake_joint(slot);
            }
            continue;
        }
        let push = vec3(action(first), action(first + 1u), action(first + 2u));
        if slot < tick.body_slots && any(push != vec3(0.0)) && has(bodies[slot].flags, BODY_DYNAMIC) {
            let load = loads[slot];
            let is_force = channel.kind == CHANNEL_FORCE;
            loads[slot] = Load(select(load.force, load.force + push, is_force), select(load.torque + push, load.torque, is_force));
            wake_body(slot);
        }
    }
}
