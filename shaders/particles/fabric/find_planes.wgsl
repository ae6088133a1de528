// One invocation per triangle of a fabric, once in each substep. Finds the shape that comes nearest to the triangle
// between its corners, as a thin rail or a small ball does. The corners have planes of their own for all else.
//
// The nearest points of the triangle and a convex shape are found by projecting from each onto the other in turn. That
// is slow only along a direction in which the two are nearly parallel, and there any point serves.
//
// Reads the positions of the corners, the broad phase's tree, and the shapes and bodies that it finds. Writes the
// triangle's plane, and counts it as a contact of the corners.
#import common/counts
#import particles/contact_planes
#import particles/distance
#import particles/fabric/for_each_triangle
#import particles/fabric/pins
#import particles/fabric/strands
#import particles/nearby_shapes
#import particles/pushes

#texture write fabric_planes: FabricPlane

const PROJECTIONS: u32 = 4u;
// A shape has to be nearer to the inside than to every corner by this fraction of the radius.
const MIN_INTRUSION: f32 = 0.05;
// A triangle splits its corners' mass only if it would come within this many radii of the shape. Those round a small
// ball that do not touch it would weaken the one that does.
const TOUCHING_GAP: f32 = 1.25;

// The corners, counted from the centre of the search.
var<private> corners: mat3x3f;
var<private> mean_velocity: vec3f;
// How far the triangle can be from a shape and still meet it in this substep.
var<private> contact_reach: f32;
var<private> best: FabricPlane;
var<private> best_gap: f32;

// The axis from a solid to a point. `face_normal` is zero unless the solid is a triangle of a concave shape.
fn axis_to(solid: Convex, face_normal: vec3f, point: vec3f) -> Axis {
    var moved = solid;
    moved.position -= point;
    if CONCAVE && solid.kind == SHAPE_CONCAVE {
        let axis = triangle_axis(moved, face_normal);
        return Axis(axis.normal * select(1.0, -1.0, axis.separation < 0.0), abs(axis.separation));
    }
    return convex_axis(moved, particle_radius());
}

fn consider_solid(search: Search, slot: u32, solid: Convex, face_normal: vec3f, friction: f32) {
    // The first three rounds measure the corners. The rest project, from the middle of the triangle on.
    var nearest_corner = FAR;
    var weights = vec3(1.0, 0.0, 0.0);
    var axis: Axis;
    for (var round = 0u; round < 3u + PROJECTIONS; round++) {
        axis = axis_to(solid, face_normal, corners * weights);
        if round < 3u {
            nearest_corner = min(nearest_corner, axis.separation);
            weights = select(weights.zxy, vec3(1.0 / 3.0), round == 2u);
        } else if round + 1u < 3u + PROJECTIONS && axis.separation + solid.radius > 0.0 {
            weights = nearest_on_triangle(corners, corners * weights - axis.normal * (axis.separation + solid.radius));
        }
    }

    let shape = shapes_at(slot);
    let point = search.center + corners * weights;
    let shape_velocity = body_velocity_at(shape.body, point);
    let reach = contact_reach + max(dot(shape_velocity, axis.normal), 0.0) * tick.substep;
    let gap = axis.separation + min(dot(mean_velocity - shape_velocity, axis.normal), 0.0) * tick.substep;
    let intrudes = axis.separation < nearest_corner - MIN_INTRUSION * particle_radius();
    if intrudes && axis.separation < reach && gap < best_gap && !lets_through(shape, axis) {
        let flags = bodies_flags(shape.body);
        let body = select(NONE, shape.body, has(flags, BODY_DYNAMIC) || is_awake(flags));
        let normal = pack_plane_normal(axis.normal);
        let offset = dot(unpack_plane_normal(normal), point) - axis.separation;
        let plane = ContactPlane(normal, offset, body, sqrt(friction * sets_friction(own_set)));
        best = FabricPlane(plane, weights, select(0u, FABRIC_PLANE_LOADS, has(flags, BODY_DYNAMIC)));
        best_gap = gap;
    }
}

fn visit_convex(search: Search, slot: u32, solid: Convex) {
    if !has(shapes_flags(slot), SHAPE_SENSOR) {
        consider_solid(search, slot, solid, vec3(0.0), shapes_friction(slot));
    }
}

fn visit_triangle(search: Search, slot: u32, triangle: Convex, face_normal: vec3f, friction: f32) {
    consider_solid(search, slot, triangle, face_normal, friction);
}

fn run_triangle(index: u32, triangle: FabricTriangle) {
    let a = notes_start(triangle.corners.x);
    let b = notes_start(triangle.corners.y);
    let c = notes_start(triangle.corners.z);
    let center = (a.position + b.position + c.position) / 3.0;
    corners = mat3x3(a.position - center, b.position - center, c.position - center);
    mean_velocity = triangle_point(triangle.corners, vec3(1.0 / 3.0)).velocity;
    contact_reach = max(a.reach, max(b.reach, c.reach));
    best = FabricPlane(NO_PLANE, vec3(0.0), 0u);
    best_gap = FAR;

    if !is_torn(own_set, triangle.strand) {
        let size = largest(vec3(length(corners[0]), length(corners[1]), length(corners[2])));
        visit_nearby_shapes(Search(center, size + contact_reach));
    }
    if is_plane(best.plane) {
        let touches = best_gap < TOUCHING_GAP * particle_radius();
        best.flags = select(best.flags, 0u, is_held_by(triangle.corners.x, best.plane.body));
        best.flags |= select(0u, FABRIC_PLANE_TOUCHES, touches);
        for (var corner = 0u; corner < 3u; corner++) {
            if best.weights[corner] > 0.0 && touches {
                count_contact(triangle.corners[corner]);
            }
        }
    }
    set_fabric_planes(index, best);
}
