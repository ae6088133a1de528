// A ray against the world's static shapes, or against those of one dynamic body. It has no budget, so it is for short
// rays.
#import geometry/ray_shape
#import geometry/tree
#import types/public

#column read nodes: Node

fn no_hit_within(reach: f32) -> TalusRayHit {
    return TalusRayHit(vec3(0.0), reach, NONE, NONE, NONE);
}

fn cast_at_statics(ray: Ray) -> TalusRayHit {
    return cast_at_obstacles(ray, NONE);
}

// The obstacles are the shapes of a dynamic body, or with NONE the static shapes.
fn cast_at_obstacles(ray: Ray, body: u32) -> TalusRayHit {
    let kinds = select(NODE_DYNAMIC, NODE_STATIC, body == NONE);
    let origin = vec3f(ray.cell) * tick.cell_size + ray.offset;
    let inverse_direction = reciprocal(ray.direction);
    var best = no_hit_within(ray.reach);
    var leaf = 0u;
    var height = tick.tree_height;
    var visits = 0u;
    while leaf < tick.leaf_count {
        let node = nodes_at(node_slot(height, node_index(height, leaf)));
        let hit = has(node.contents, kinds) && may_contain_world(node, world_range_of(ray.world)) &&
            ray_hits_bounds(Bounds(node.lower, node.upper), origin, inverse_direction, best.distance);
        if hit && node.shape != NONE && (body == NONE || shapes_body(node.shape) == body) {
            best = cast_at_shape(best, ray, node.shape, &visits);
        }
        advance_traversal(&leaf, &height, hit, tick.tree_height);
    }
    return best;
}
