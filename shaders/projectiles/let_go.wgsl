// One invocation per projectile, after the edits and the fields. Removes one that is stuck in a shape which has gone,
// or which has become another in this tick.
//
// Reads the projectile, and that shape's proxy and body. Writes the projectile's body, and the active list.
#import projectiles/roster
#import types/shape

#column read proxies: Proxy

fn run(item: u32) {
    let slot = roster[item].body;
    let flags = bodies_flags(slot);
    if !has(flags, BODY_STUCK) {
        return;
    }
    let shape = projectiles[slot].shape;
    if has(proxies_flags(shape), PROXY_FRESH) || has(bodies_flags(shapes_body(shape)), BODY_DEAD) {
        remove(slot, flags);
    }
}
