// The search for a ray's nearest hit. Of hits at one distance the lowest slot wins, so the order of the
// leaves decides nothing.
#import common/counters
#import geometry/tree
#import geometry/ray_shape
#import types/gameplay
#import types/scratch

#buffer read rays: array<Ray>
#column read nodes: Node
#buffer read_write ray_results: array<RayResult>
#buffer read_write long_rays: array<WideQuery>

// Searches the leaves from `first` up to `end`, within a budget. Returns the first leaf that it did not reach.
fn walk(best: ptr<function, RayResult>, ray: Ray, first: u32, end: u32, height: u32, budget: u32) -> u32 {
    let origin = vec3f(ray.cell) * tick.cell_size + ray.offset;
    let inverse = reciprocal(ray.direction);
    var leaf = first;
    var level = level_at(first, height);
    var spent = 0u;
    loop {
        var found = NONE;
        loop {
            let node = nodes_at(node_slot(level, leaf >> (2u * level)));
            let hit = crosses(Bounds(node.lower, node.upper), origin, inverse, (*best).distance) & may_contain_world(node, world_range_of(ray.world));
            found = select(NONE, node.shape, hit);
            advance_traversal(&leaf, &level, hit, height);
            spent++;
            if found != NONE || leaf >= end || spent >= budget {
                break;
            }
        }
        if found != NONE {
            *best = cast_at_shape(*best, ray, found, &spent);
            spent += 32u;
        }
        if leaf >= end || spent >= budget {
            break;
        }
    }
    return leaf;
}
