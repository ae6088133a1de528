// The search for a ray's nearest hit. Of hits at one distance the lowest slot wins, so the order of the
// leaves decides nothing.
#import common/counters
#import common/position
#import geometry/ray
#import geometry/tree
#import rays/concave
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

// How far rounding can have moved a shape's surface along each axis, as `Queries::skin` has it on the host. `position`
// is that of its body, from the ray's origin. A rotation spreads the errors of the axes that it turns over all of them.
fn skin_of(shape: Shape, position: vec3f, rotation: vec4f) -> vec3f {
    let concave_origin = select(vec3(0.0), abs(shape.heart), shape.kind == SHAPE_CONCAVE);
    let lever = abs(position) + max(abs(shape.position), concave_origin) + shape.extent + shape.radius;
    let turn = abs(rotation.xyz) + abs(shape.rotation.xyz);
    let is_turned = turn.yzx + turn.zxy > vec3(0.0);
    let spread = length(select(vec3(0.0), lever, is_turned));
    return RAY_SKIN * (select(lever, vec3(spread), is_turned) + 0.25 * tick.cell_size);
}

fn try_shape(best: RayResult, ray: Ray, slot: u32, spent: ptr<function, u32>) -> RayResult {
    let shape = shapes_at(slot);
    if !has(shape.category, ray.mask) || has(shape.flags, SHAPE_SENSOR) || shape.body == ray.excluded {
        return best;
    }
    let body = bodies[shape.body];
    let position = -from_origin(body, ray.cell, ray.offset);
    let c = convex(shape, position, body.rotation);
    let skin = skin_of(shape, position, body.rotation);
    var hit = MISS;
    var triangle = NONE;
    if CONCAVE && shape.kind == SHAPE_CONCAVE {
        let found = ray_to_concave(concave_of(shape, position, body.rotation), ray.direction, best.distance, skin);
        hit = Axis(found.axis.normal, select(found.axis.separation, FAR, found.triangle == NONE));
        triangle = found.triangle;
        *spent += found.visits;
    } else if c.kind == SHAPE_SPHERE {
        hit = ray_to_sphere(c, ray.direction, skin);
    } else if c.radius > 0.0 || c.kind == SHAPE_REVOLVED {
        hit = ray_to_curved(c, ray.direction, skin);
    } else {
        hit = ray_to_polytope(c, ray.direction, skin);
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
