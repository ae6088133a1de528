// A ray against one shape of any kind.
#import common/position
#import geometry/ray
#import geometry/ray_concave
#import types/gameplay

#column read shapes: Shape
#column read bodies: Body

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

fn cast_at_shape(best: RayResult, ray: Ray, slot: u32, spent: ptr<function, u32>) -> RayResult {
    let shape = shapes_at(slot);
    if !has(shape.category, ray.mask) || has(shape.flags, SHAPE_SENSOR) || shape.body == ray.excluded {
        return best;
    }
    let body = bodies_at(shape.body);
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
