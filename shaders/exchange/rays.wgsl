// Writes the observations that are rays. One invocation is one channel of one world: it reads that world's shapes and
// bodies, and writes the distance to the nearest hit.
//
// The bodies have moved since the tree was refitted, so each ray tries every shape of its world.

#import common/counts
#import exchange/channels
#import geometry/ray_shape
#import types/public

fn observe(channel: Channel, slot: u32, first: u32) {
    if channel.kind != CHANNEL_RAY {
        return;
    }
    let body = bodies_at(slot);
    let origin = body.offset + rotate(body.rotation, channel.origin);
    let direction = rotate(body.rotation, channel.direction);
    let ray = Ray(body.cell, NONE, origin, slot, direction, channel.reach, 0u);
    var best = TalusRayHit(vec3(0.0), ray.reach, NONE, NONE, NONE);
    var spent = 0u;
    for (var shape = world_of(slot); shape < tick.leaf_count; shape += tick.worlds) {
        if !has(bodies_flags(shapes_at(shape).body), BODY_DEAD) {
            best = cast_at_shape(best, ray, shape, &spent);
        }
    }
    observations[first] = best.distance;
}
