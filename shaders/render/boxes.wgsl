// Draws the broad phase's fat boxes, from `proxies`. One instance is a shape slot, and its 24 vertices are the ends of
// the box's 12 edges.

#import render/line
#import types/shape

#column read proxies: Proxy

const BOX_COLOR = vec3(0.9, 0.3, 0.9);

@vertex
fn main_vertex(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> LineVertex {
    let proxy = proxies_at(slot);
    // The three low bits of the vertex pick a corner, and the lowest tells the two ends of an edge apart. Each group of
    // eight vertices gives that bit to another axis, and so draws the four edges along it.
    let bit_of_axis = (vec3(0u, 1u, 2u) + vertex / 8u) % 3u;
    let is_upper = (vec3(vertex) & (vec3(1u) << bit_of_axis)) != vec3(0u);
    let corner = seen_from(camera.origin, vec3(0), select(proxy.lower, proxy.upper, is_upper));
    let has_box = has(proxy.flags, PROXY_HAS_LEAF) && proxy.lower.x <= proxy.upper.x;
    return line_vertex(corner, BOX_COLOR, is_in_shown_world(slot) && has_box);
}
