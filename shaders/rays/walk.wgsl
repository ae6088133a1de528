// The search for a ray's nearest hit. Of hits at one distance the lowest slot wins, so the order of the
// leaves decides nothing.
#import common/counters
#import common/position
#import geometry/ray
#import geometry/tree
#import rays/level
#import types/gameplay
#import types/scratch

var<storage> rays: array<Ray>;
#sheet nodes: Node
#sheet shapes: Shape
var<storage> bodies: array<Body>;
var<storage, read_write> ray_results: array<RayResult>;
var<storage, read_write> long_rays: array<WideQuery>;

fn is_nearer(distance: f32, shape: u32, than: RayResult) -> bool {
    return distance < than.distance || (distance == than.distance && shape < than.shape);
}

fn try_shape(best: RayResult, ray: Ray, slot: u32, spent: ptr<function, u32>) -> RayResult {
    let shape = shapes_at(slot);
    if !has(shape.category, ray.mask) || has(shape.flags, SHAPE_SENSOR) || shape.body == ray.excluded {
        return best;
    }
    let body = bodies[shape.body];
    let position = -from_origin(body, ray.cell, ray.offset);
    let c = convex(shape, position, body.rotation);
    var hit = MISS;
    var triangle = NONE;
    if LEVELS && shape.kind == SHAPE_LEVEL {
        let found = ray_to_level(level_of(shape, position, body.rotation), ray.direction, best.distance);
        hit = Axis(found.axis.normal, select(found.axis.separation, FAR, found.triangle == NONE));
        triangle = found.triangle;
        *spent += found.visits;
    } else if c.radius > 0.0 || c.kind == SHAPE_REVOLVED {
        hit = ray_to_rounded(c, ray.direction);
    } else {
        hit = ray_to_polytope(c, ray.direction);
    }
    if is_nearer(hit.separation, slot, best) {
        return RayResult(hit.normal, hit.separation, slot, shape.body, triangle);
    }
    return best;
}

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
            let hit = crosses(Bounds(node.lower, node.upper), origin, inverse, (*best).distance) & may_hold(node, mark_of(ray.world));
            found = select(NONE, node.shape, hit);
            step_on(&leaf, &level, hit, height);
            spent++;
            if found != NONE || leaf >= end || spent >= budget {
                break;
            }
        }
        if found != NONE {
            *best = try_shape(*best, ray, found, &spent);
            spent += 32u;
        }
        if leaf >= end || spent >= budget {
            break;
        }
    }
    return leaf;
}
