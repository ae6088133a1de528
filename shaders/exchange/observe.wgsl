// Writes a batch's observations, except for rays. One invocation is one channel of one world: it reads a body, its
// motion or a joint's state, and writes to `observations`.

#import exchange/channels
#import exchange/pressed
#import types/body
#import types/joint

#column read bodies: Body
#column read motions: Motion
#column read joint_states: JointState

fn put(first: u32, three: vec3f) {
    observations[first] = three.x;
    observations[first + 1u] = three.y;
    observations[first + 2u] = three.z;
}

fn observe(channel: Channel, slot: u32, first: u32) {
    if channel.kind == CHANNEL_POSE {
        let body = bodies_at(slot);
        put(first, vec3f(body.cell) * tick.cell_size + body.offset);
        put(first + 3u, body.rotation.xyz);
        observations[first + 6u] = body.rotation.w;
    } else if channel.kind == CHANNEL_VELOCITY {
        put(first, motions_linear(slot));
        put(first + 3u, motions_angular(slot));
    } else if channel.kind == CHANNEL_COORDINATE {
        observations[first] = joint_states_coordinates(slot).x;
    } else if channel.kind == CHANNEL_CONTACT {
        observations[first] = f32(atomicLoad(&pressed[slot]) == observation_number());
    }
}
