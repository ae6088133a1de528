// Draws contact points, from `manifolds`. One instance is a manifold slot, with 10 vertices for each of its 4 points:
// 6 for a cross, 2 for the normal, and 2 for the force.

#import render/line
#import types/contact

#column read manifolds: Manifold
#uniform counts: array<vec4u, COUNTER_COUNT / 4u>

const VERTICES_PER_POINT = 10u;
const FIRST_NORMAL_VERTEX = 6u;
const FIRST_FORCE_VERTEX = 8u;
// The length of a normal, in mark sizes.
const NORMAL_LENGTH = 4.0;

const NEW_COLOR = vec3(0.0, 1.0, 0.0);
const PERSISTING_COLOR = vec3(0.0, 0.2, 1.0);
const SPECULATIVE_COLOR = vec3(1.0, 1.0, 1.0);
const FORCE_COLOR = vec3(1.0, 1.0, 0.0);

@vertex
fn main_vertex(@builtin(instance_index) slot: u32, @builtin(vertex_index) index: u32) -> LineVertex {
    let manifold = manifolds_at(slot);
    let point = index / VERTICES_PER_POINT;
    let vertex = index % VERTICES_PER_POINT;
    let point_count = manifold.flags & MANIFOLD_POINTS;
    let slots_in_use = counts[MANIFOLD_SLOTS / 4u][MANIFOLD_SLOTS % 4u];
    // A slot that is not in use may name bodies that have no transform.
    if !is_in_shown_world(manifold.body_a) || slot >= slots_in_use || point >= point_count {
        return LineVertex(HIDDEN, FORCE_COLOR);
    }

    // The normal is fixed in body A. The point is fixed on the core of body B, and the radius takes it to the surface.
    let body_a = transforms[manifold.body_a];
    let normal = rotate(body_a.rotation, manifold.normal);
    let on_core = vec3(manifold.xs[point], manifold.ys[point], manifold.zs[point]);
    let position = talus_place(transforms[manifold.body_b], on_core) - normal * manifold.radius;
    // This is 0 at the start of a line and 1 at its end.
    let along = f32(vertex % 2u);

    if vertex >= FIRST_FORCE_VERTEX {
        // The impulses are those of one substep. Friction belongs to the whole manifold, so its points share it.
        let friction = manifold.friction_impulse / f32(max(point_count, 1u));
        let impulse = normal * manifold.normal_impulses[point] + friction;
        let end = position + impulse * (along * camera.force_scale / camera.substep);
        return line_vertex(end, FORCE_COLOR, has(camera.layers, LAYER_CONTACT_FORCES));
    }
    let is_apart = dot(position - body_a.position, normal) - manifold.height > camera.slop;
    let color_by_age = select(PERSISTING_COLOR, NEW_COLOR, manifold.first_tick == camera.tick);
    let color = select(color_by_age, SPECULATIVE_COLOR, is_apart);
    let on_normal = position + normal * (NORMAL_LENGTH * mark_size(position) * along);
    let end = select(cross_point(position, IDENTITY, vertex), on_normal, vertex >= FIRST_NORMAL_VERTEX);
    return line_vertex(end, color, has(camera.layers, LAYER_CONTACTS));
}
