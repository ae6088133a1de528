// One invocation per subtree task. It traverses the task's subtree, and appends a triangle contact for each triangle
// that the pair's convex shape can reach. It links them to the task in the order of the tree, and lists each by its
// class.
#import common/counters
#import common/for_counted
#import concave/classes
#import concave/reach

#column read_write subtree_tasks: SubtreeTask
#column read_write triangle_contacts: TriangleContact

fn item_count() -> u32 {
    return count(SUBTREE_TASKS);
}

// Whether a swept box gets to the inner side of the edge that leaves `tail` in the direction `along`.
fn reaches_past_edge(swept: SweptBox, triangle: Convex, tail: vec3f, along: vec3f) -> bool {
    return reaches_behind(swept, direction_or(cross(along, triangle.axes[2]), triangle.axes[2]), tail);
}

// A triangle is left out if the shape's inner centre is behind its only solid side, or if the triangle's own plane or
// that of an edge separates the two.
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
        // Lanes find their leaves at different times. Each waits after this loop, so they test triangles together.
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
