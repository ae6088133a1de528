// Visits the shapes near a point that a set's filter lets it meet.
//
// The importing file defines `visit_convex` and `visit_triangle`. Each is given a solid that is placed relative to the
// centre of the search.
#import geometry/concave
#import particles/body_state

#column read nodes: Node
#column read shapes: Shape

// The tree's boxes are in world space, so the search is widened by this fraction of its position, which is about two
// ulps.
const ROUNDING_MARGIN: f32 = 2.4e-7;

struct Search {
    center: vec3f,
    reach: f32,
}

// Visits each triangle within reach whose solid side faces the centre.
fn visit_concave(search: Search, slot: u32, concave: ConcaveShape) {
    let reach = search.reach + length(body_velocity_at(shapes_body(slot), search.center)) * tick.substep;
    // This is a ray of no length, grown by `reach`. The 1.0 below only multiplies its zero direction.
    var walk = begin_traversal(concave, vec3(0.0), reach);
    for (var first = next_leaf(concave, &walk, 1.0); first != NONE; first = next_leaf(concave, &walk, 1.0)) {
        for (var index = first; index < first + LEAF_TRIANGLES; index++) {
            let corners = triangle_corners(concave, index);
            let triangle = triangle_core(concave, corners.points);
            let side = side_toward(concave, triangle, vec3(0.0));

            // The materials lie just before the nodes in `geometry_pool`, so an index past them means that the triangle
            // has no material. It then takes the shape's friction.
            let material = concave.materials + triangle_ids(concave, index).material;
            var friction = shapes_friction(slot);
            if material < concave.nodes {
                friction = geometry_pool_at(material).vector.x;
            }
            if corners.exist.x && side != 0.0 {
                visit_triangle(search, slot, triangle, side * triangle.axes[2], friction);
            }
        }
    }
}

fn visit_shape(search: Search, slot: u32) {
    let shape = shapes_at(slot);
    let pose = body_pose(shape.body);
    if !has(shape.category, sets_mask(own_set)) || !has(shape.mask, sets_category(own_set)) {
        return;
    }
    let body_origin = pose.origin - search.center;
    if CONCAVE && shape.kind == SHAPE_CONCAVE {
        visit_concave(search, slot, concave_of(shape, body_origin, pose.rotation));
    } else {
        visit_convex(search, slot, convex(shape, body_origin, pose.rotation));
    }
}

// Walks the tree for the shapes whose boxes overlap `bounds`. Returns the four lowest of their slots from `first_slot`
// on, in order, with NONE for any that is missing.
fn next_four_shapes(bounds: Bounds, first_slot: u32) -> vec4u {
    let world_range = world_range_of(sets_world(own_set));
    var found = vec4(NONE);
    var leaf = 0u;
    var height = tick.tree_height;
    loop {
        let node = nodes_at(node_slot(height, node_index(height, leaf)));
        let is_hit = overlaps(bounds, Bounds(node.lower, node.upper))
            & may_contain_world(node, world_range)
            & (leaf < tick.leaf_count);
        let shape = select(NONE, node.shape, is_hit && node.shape >= first_slot);
        // This inserts the shape into the sorted four without a branch.
        found = min(found, max(vec4(shape), vec4(0u, found.xyz)));
        advance_traversal(&leaf, &height, is_hit, tick.tree_height);
        if leaf >= tick.leaf_count {
            break;
        }
    }
    return found;
}

// What a visitor keeps can depend on the order in which the shapes come, and no result may depend on the order of the
// tree. So the shapes are visited in the order of their slots, and each walk of the tree finds the next four.
fn visit_nearby_shapes(search: Search) {
    let center = vec3f(sets_cell(own_set)) * tick.cell_size + search.center;
    let bounds = widen(Bounds(center, center), search.reach + ROUNDING_MARGIN * abs(center));
    var first_slot = 0u;
    loop {
        var found = next_four_shapes(bounds, first_slot);
        // If the walk found fewer than four, NONE wraps round to zero, which ends the search.
        first_slot = found.w + 1u;
        loop {
            if found.x != NONE {
                visit_shape(search, found.x);
            }
            found = vec4(found.yzw, NONE);
            if found.x == NONE {
                break;
            }
        }
        if first_slot == 0u {
            break;
        }
    }
}

// Whether a one-way shape lets a particle through, which it does from its open side, and once the particle is inside.
fn lets_through(shape: Shape, axis: Axis) -> bool {
    let local_normal = rotate(conjugate(bodies_rotation(shape.body)), axis.normal);
    return is_wrong_way(shape, local_normal) || (shape.one_way != 0u && axis.separation < 0.0);
}
