// One invocation per subtree task, which names a pair and a subtree of its concave shape's tree. It reads that subtree
// and the pair's shapes, bodies and motions, and writes a triangle contact for each triangle that the convex shape can
// reach in this tick. It chains the contacts to the task in the order of the tree, and lists each by the class of the
// convex shape: see `concave/classes`. `concave/triangle_contacts` finds their points afterwards.
#import common/counters
#import common/for_counted
#import concave/classes
#import concave/reach

#column read_write subtree_tasks: SubtreeTask
#column read_write triangle_contacts: TriangleContact

fn item_count() -> u32 {
    return count(SUBTREE_TASKS);
}

// Whether a swept box gets to the inner side of a triangle's edge. `tail` may be any point on the edge, and `along` is
// the edge's direction, counter-clockwise about the triangle's normal.
fn reaches_past_edge(swept: SweptBox, triangle: Convex, tail: vec3f, along: vec3f) -> bool {
    return reaches_behind(swept, direction_or(cross(along, triangle.axes[2]), triangle.axes[2]), tail);
}

// Whether the convex shape may touch a triangle. It cannot if the triangle is one-sided and `inner_center`, the centre
// of the largest ball in the shape, is behind it. Nor can it if the swept box stays clear of the triangle's plane, or
// outside one of its edges.
fn reaches_triangle(concave: ConcaveShape, swept: SweptBox, inner_center: vec3f, place: u32) -> bool {
    let corners = triangle_corners(concave, place);
    let triangle = triangle_core(concave, corners.points);
    let side = side_toward(concave, triangle, inner_center);
    let u = triangle.axes[0];
    let v = triangle.axes[1];
    return corners.exist.x
        && side != 0.0
        && reaches_behind(swept, side * triangle.axes[2], triangle.position)
        && reaches_past_edge(swept, triangle, triangle.position, u)
        && reaches_past_edge(swept, triangle, triangle.position + u, v - u)
        && reaches_past_edge(swept, triangle, triangle.position, -v);
}

fn append_contact(task: ptr<function, SubtreeTask>, triangle_place: u32, shape_class: u32) {
    // The counter runs past the capacity, so that the host learns the true need.
    let contact = take_place(TRIANGLE_CONTACTS);
    if contact >= tick.triangle_contact_capacity {
        return;
    }
    set_classed_triangles(classed_slot(shape_class, take_place(CLASS_SIZES + shape_class)), contact);
    set_triangle_contacts_pair(contact, (*task).pair);
    set_triangle_contacts_triangle(contact, triangle_place);
    set_triangle_contacts_next(contact, NONE);
    if (*task).last_triangle_contact == NONE {
        (*task).first_triangle_contact = contact;
    } else {
        set_triangle_contacts_next((*task).last_triangle_contact, contact);
    }
    (*task).last_triangle_contact = contact;
}

fn run(item: u32) {
    var task = subtree_tasks_at(item);
    if task.first_leaf == NONE {
        return;
    }
    let local = local_pair_of(kept_pairs_at(task.pair));
    let concave = concave_in(local);
    let swept_box = swept_box_of(local);
    let swept_bounds = swept_bounds_of(concave, swept_box);
    let task_height = min(SUBTREE_HEIGHT, concave.height);
    let end = min(task.first_leaf + leaves_under(task_height), concave.leaves);

    var leaf = task.first_leaf;
    var height = task_height;
    loop {
        // The lanes of a subgroup find their leaves at different times. Each waits after the inner loop, so they test
        // triangles together.
        var found = NONE;
        loop {
            let hit = reaches_node(swept_bounds, node_bounds(concave, height, leaf));
            found = select(NONE, leaf, hit && height == 0u);
            advance_traversal(&leaf, &height, hit, task_height);
            if found != NONE || leaf >= end {
                break;
            }
        }
        if found != NONE {
            var place = first_triangle(concave, found);
            loop {
                if reaches_triangle(concave, swept_box, inner_center_of(local.b), place) {
                    append_contact(&task, place, shape_triangle_class(local.b.shape.kind));
                }
                place++;
                if place % LEAF_TRIANGLES == 0u {
                    break;
                }
            }
        }
        if leaf >= end {
            break;
        }
    }
    set_subtree_tasks(item, task);
}
