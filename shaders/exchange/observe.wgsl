// Writes a batch's observations, except for rays. One invocation is one channel of one world: it reads a body, its
// motion or a joint's state, and writes to `observations`.

#import exchange/channels
#import exchange/pressed
#import types/body
#import types/joint

var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
var<storage> joint_states: array<JointState>;

fn put(first: u32, three: vec3f) {
    observations[first] = three.x;
    observations[first + 1u] = three.y;
    observations[first + 2u] = three.z;
}

fn observe(channel: Channel, slot: u32, first: u32) {
    if channel.kind == CHANNEL_POSE {
        let body = bodies[slot];
        put(first, vec3f(body.cell) * tick.cell_size + body.offset);
        put(first + 3u, body.rotation.xyz);
        observations[first + 6u] = body.rotation.w;
    } else if channel.kind == CHANNEL_VELOCITY {
        put(first, motions[slot].linear);
        put(first + 3u, motions[slot].angular);
    } else if channel.kind == CHANNEL_COORDINATE {
        observations[first] = joint_states[slot].coordinates.x;
    } else if channel.kind == CHANNEL_CONTACT {
        observations[first] = f32(atomicLoad(&pressed[slot]) == observation_number());
    }
}
