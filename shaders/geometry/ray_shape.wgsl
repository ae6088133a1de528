// A ray against one of the world's shapes, of any kind.
#import common/position
#import geometry/ray
#import geometry/ray_concave
#import types/gameplay
#import types/public

#column read shapes: Shape
#column read bodies: Body

// Among hits at one distance the lowest shape slot wins, so the order in which shapes are tried decides nothing.
fn is_nearer(distance: f32, shape_slot: u32, best: TalusRayHit) -> bool {
    return distance < best.distance || (distance == best.distance && shape_slot < best.shape);
}

// Returns how far rounding can have moved a shape's surface along each axis. `Queries::skin` computes the same on the
// host. `position` is that of the shape's body, from the ray's origin.
fn skin_of(shape: Shape, position: vec3f, rotation: vec4f) -> vec3f {
    // The error along an axis is in proportion to the lengths that are added up to place the surface.
    let concave_origin = select(vec3(0.0), abs(shape.inner_center), shape.kind == SHAPE_CONCAVE);
    let lengths = abs(position) + max(abs(shape.position), concave_origin) + shape.extent + shape.radius;
    // A rotation spreads the errors of the axes that it turns over all of those axes.
    let rotation_axes = abs(rotation.xyz) + abs(shape.rotation.xyz);
    let is_turned = rotation_axes.yzx + rotation_axes.zxy > vec3(0.0);
    let spread = length(select(vec3(0.0), lengths, is_turned));
    // The offsets within a cell are rounded too.
    return RAY_SKIN * (select(lengths, vec3(spread), is_turned) + 0.25 * tick.cell_size);
}

// Returns the ray's hit on the shape in `slot`, if the ray sees that shape and the hit is nearer than `best`, or else
// `best`. Adds the nodes that it visits in a concave shape to `visits`.
fn cast_at_shape(best: TalusRayHit, ray: Ray, slot: u32, visits: ptr<function, u32>) -> TalusRayHit {
    let shape = shapes_at(slot);
    if !has(shape.category, ray.mask) || has(shape.flags, SHAPE_SENSOR) || shape.body == ray.excluded {
        return best;
    }
    let body = bodies_at(shape.body);
    let position = -from_origin(body, ray.cell, ray.offset);
    let core = convex(shape, position, body.rotation);
    let skin = skin_of(shape, position, body.rotation);
    var crossing = MISS;
    var triangle = NONE;
    if CONCAVE && shape.kind == SHAPE_CONCAVE {
        let found = ray_to_concave(concave_of(shape, position, body.rotation), ray.direction, best.distance, skin);
        crossing = Crossing(found.crossing.normal, select(found.crossing.distance, FAR, found.triangle == NONE));
        triangle = found.triangle;
        *visits += found.visits;
    } else if core.kind == SHAPE_SPHERE {
        crossing = ray_to_sphere(core, ray.direction, skin);
    } else if core.radius > 0.0 || core.kind == SHAPE_REVOLVED {
        crossing = ray_to_curved(core, ray.direction, skin);
    } else {
        crossing = ray_to_polytope(core, ray.direction, skin);
    }
    if is_nearer(crossing.distance, slot, best) {
        return TalusRayHit(crossing.normal, crossing.distance, slot, shape.body, triangle);
    }
    return best;
}
