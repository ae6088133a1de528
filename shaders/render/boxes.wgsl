// An instance of 24 vertices per shape slot: its fat box.

#import render/line
#import types/shape

var<storage> proxies: array<Proxy>;

@vertex
fn from_eye(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> End {
    let proxy = proxies[slot];
    // Each axis in turn is the one that the lowest bit runs along.
    let is_upper = (vec3(vertex) & (vec3(1u) << ((vec3(0u, 1u, 2u) + vertex / 8u) % 3u))) != vec3(0u);
    let corner = seen_from(camera.origin, vec3(0), select(proxy.lower, proxy.upper, is_upper));
    return end_at(corner, vec3(0.9, 0.3, 0.9), is_shown(slot) && has(proxy.flags, PROXY_PLANTED) && proxy.lower.x <= proxy.upper.x);
}
