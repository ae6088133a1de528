// An instance of 40 vertices per manifold slot. Each point has a cross, its normal and its force.

#import render/line
#import types/contact

var<storage> manifolds: array<Manifold>;
var<uniform> counts: array<vec4u, COUNTER_COUNT / 4u>;

const NEW = vec3(0.0, 1.0, 0.0);
const PERSISTING = vec3(0.0, 0.2, 1.0);
const SPECULATIVE = vec3(1.0, 1.0, 1.0);
const FORCE = vec3(1.0, 1.0, 0.0);

@vertex
fn from_eye(@builtin(instance_index) slot: u32, @builtin(vertex_index) index: u32) -> End {
    let m = manifolds[slot];
    let point = index / 10u;
    let vertex = index % 10u;
    // A slot that is not in use may name bodies that have no transform.
    let is_there = is_shown(m.body_a) && slot < counts[MANIFOLD_SLOTS / 4u][MANIFOLD_SLOTS % 4u] && point < (m.flags & MANIFOLD_POINTS);
    if !is_there {
        return End(NOWHERE, FORCE);
    }
    let a = transforms[m.body_a];
    let normal = rotate(a.rotation, m.normal);
    let position = talus_place(transforms[m.body_b], vec3(m.xs[point], m.ys[point], m.zs[point])) - normal * m.radius;
    let is_far_end = f32(vertex % 2u);
    if vertex >= 8u {
        let force = normal * m.normal_impulses[point] + m.friction_impulse / f32(max(m.flags & MANIFOLD_POINTS, 1u));
        let end = position + force * (is_far_end * camera.force_scale / camera.substep);
        return end_at(end, FORCE, has(camera.layers, LAYER_CONTACT_FORCES));
    }
    let is_apart = dot(position - a.position, normal) - m.height > camera.slop;
    let color = select(select(PERSISTING, NEW, m.born == camera.tick), SPECULATIVE, is_apart);
    let end = select(cross_at(position, IDENTITY, vertex), position + normal * (4.0 * mark_size(position) * is_far_end), vertex >= 6u);
    return end_at(end, color, has(camera.layers, LAYER_CONTACTS));
}
