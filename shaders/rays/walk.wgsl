// The traversal of the world's tree for a ray's nearest hit. `is_nearer` breaks ties, so the order of the leaves
// decides nothing.
#import common/counters
#import geometry/ray_shape
#import geometry/tree
#import types/gameplay
#import types/public
#import types/scratch

#buffer read rays: array<Ray>
#column read nodes: Node
#buffer read_write ray_results: array<TalusRayHit>
#buffer read_write long_rays: array<WideQuery>

// A cast at a shape takes as much of the budget as this many visits to nodes.
const SHAPE_COST: u32 = 32u;

fn no_hit(ray: Ray) -> TalusRayHit {
    return TalusRayHit(vec3(0.0), ray.reach, NONE, NONE, NONE);
}

// Improves `best` with the leaves from `first` up to `end`, until it has made `budget` visits. No node higher than
// `max_height` is visited. Returns the first leaf that it did not reach.
fn cast_through_tree(
    best: ptr<function, TalusRayHit>,
    ray: Ray,
    first: u32,
    end: u32,
    max_height: u32,
    budget: u32,
) -> u32 {
    let origin = vec3f(ray.cell) * tick.cell_size + ray.offset;
    let inverse_direction = reciprocal(ray.direction);
    var leaf = first;
    var height = height_at(first, max_height);
    var visits = 0u;
    loop {
        // Lanes find their leaves at different times. Each waits after this loop, so they cast at shapes together.
        var found = NONE;
        loop {
            let node = nodes_at(node_slot(height, node_index(height, leaf)));
            let hit = ray_hits_bounds(Bounds(node.lower, node.upper), origin, inverse_direction, (*best).distance)
                & may_contain_world(node, world_range_of(ray.world));
            found = select(NONE, node.shape, hit);
            advance_traversal(&leaf, &height, hit, max_height);
            visits++;
            if found != NONE || leaf >= end || visits >= budget {
                break;
            }
        }
        if found != NONE {
            *best = cast_at_shape(*best, ray, found, &visits);
            visits += SHAPE_COST;
        }
        if leaf >= end || visits >= budget {
            break;
        }
    }
    return leaf;
}
