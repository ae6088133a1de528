// Writes the observations that are rays. The tree is out of date by now, so each tries every shape of its world.

#import exchange/channels
#import rays/walk

fn observe(channel: Channel, slot: u32, first: u32) {
    if channel.kind != CHANNEL_RAY {
        return;
    }
    let body = bodies[slot];
    let ray = Ray(body.cell, NONE, body.offset + rotate(body.rotation, channel.origin), slot, rotate(body.rotation, channel.direction), channel.reach, 0u);
    var best = RayResult(vec3(0.0), ray.reach, NONE, NONE, NONE);
    var spent = 0u;
    for (var shape = world_of(slot); shape < tick.leaf_count; shape += tick.worlds) {
        if !has(bodies[shapes_at(shape).body].flags, BODY_DEAD) {
            best = try_shape(best, ray, shape, &spent);
        }
    }
    observations[first] = best.distance;
}
