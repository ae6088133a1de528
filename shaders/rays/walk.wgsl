// The search for a ray's nearest hit. Of hits at one distance the lowest slot wins, so the order of the
// leaves decides nothing.
#import common/counters
#import common/position
#import geometry/ray
#import geometry/tree
#import types/gameplay
#import types/scratch

var<storage> rays: array<Ray>;
var<storage> nodes: array<Node>;
var<storage> shapes: array<Shape>;
var<storage> bodies: array<Body>;
var<storage, read_write> ray_results: array<RayResult>;
var<storage, read_write> long_rays: array<WideQuery>;

fn is_nearer(distance: f32, shape: u32, than: RayResult) -> bool {
    return distance < than.distance || (distance == than.distance && shape < than.shape);
}

fn try_shape(best: RayResult, ray: Ray, slot: u32) -> RayResult {
    let shape = shapes[slot];
    if !has(shape.category, ray.mask) || has(shape.flags, SHAPE_SENSOR) || shape.body == ray.excluded {
        return best;
    }
    let body = bodies[shape.body];
    let c = convex(shape, -from_origin(body, ray.cell, ray.offset), body.rotation);
    var hit: Axis;
    if c.radius > 0.0 {
        hit = ray_to_rounded(c, ray.direction);
    } else {
        hit = ray_to_polytope(c, ray.direction);
    }
    if is_nearer(hit.separation, slot, best) {
        return RayResult(hit.normal, hit.separation, slot, shape.body);
    }
    return best;
}

fn crosses(node: Node, origin: vec3f, inverse: vec3f, reach: f32) -> bool {
    let near = (node.lower - origin) * inverse;
    let far = (node.upper - origin) * inverse;
    return node.lower.x <= node.upper.x && max(largest(min(near, far)), 0.0) <= min(-largest(-max(near, far)), reach) * 1.00001;
}

// Searches the leaves from `first` up to `end`, within a budget. Returns the first leaf that it did not reach.
fn walk(best: ptr<function, RayResult>, ray: Ray, first: u32, end: u32, height: u32, budget: u32) -> u32 {
    let origin = vec3f(ray.cell) * tick.cell_size + ray.offset;
    let inverse = 1.0 / select(ray.direction, vec3(1e-12), abs(ray.direction) < vec3(1e-12));
    var leaf = first;
    var level = level_at(first, height);
    var spent = 0u;
    loop {
        var found = NONE;
        loop {
            let node = nodes[node_slot(level, leaf >> (2u * level))];
            let hit = crosses(node, origin, inverse, (*best).distance);
            found = select(NONE, node.shape, hit);
            step_on(&leaf, &level, hit, height);
            spent++;
            if found != NONE || leaf >= end || spent >= budget {
                break;
            }
        }
        if found != NONE {
            *best = try_shape(*best, ray, found);
            spent += 32u;
        }
        if leaf >= end || spent >= budget {
            break;
        }
    }
    return leaf;
}
