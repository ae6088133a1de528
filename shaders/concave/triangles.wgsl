// One invocation per part. Chains a facet for each triangle that its pair can reach, in the order of the tree.
#import common/counters
#import common/for_counted
#import concave/classes
#import concave/reach

#column read_write parts: Part
#column read_write triangle_contacts: TriangleContact

fn item_count() -> u32 {
    return count(ALL_PARTS);
}

fn is_within_edge(reach: Reach, t: Convex, tail: vec3f, along: vec3f) -> bool {
    return dips_under(reach, direction_or(cross(along, t.axes[2]), t.axes[2]), tail);
}

fn is_within_reach(l: ConcaveShape, reach: Reach, heart: vec3f, place: u32) -> bool {
    let corners = triangle_corners(l, place);
    let t = triangle_core(l, corners.points);
    let side = side_toward(l, t, heart);
    let u = t.axes[0];
    let v = t.axes[1];
    return corners.exist.x && side != 0.0 && dips_under(reach, side * t.axes[2], t.position)
        && is_within_edge(reach, t, t.position, u) && is_within_edge(reach, t, t.position + u, v - u) && is_within_edge(reach, t, t.position, -v);
}

fn append(part: ptr<function, Part>, triangle: u32, group: u32) {
    let place = take_place(TRIANGLE_CONTACTS);
    if place >= tick.triangle_contact_capacity {
        return;
    }
    set_classed_triangles(classed_slot(group, take_place(CLASS_SIZES + group)), place);
    set_triangle_contacts_pair(place, (*part).pair);
    set_triangle_contacts_triangle(place, triangle);
    set_triangle_contacts_next(place, NONE);
    if (*part).last_triangle_contact == NONE {
        (*part).first_triangle_contact = place;
    } else {
        set_triangle_contacts_next((*part).last_triangle_contact, place);
    }
    (*part).last_triangle_contact = place;
}

fn run(item: u32) {
    var part = parts_at(item);
    if part.first_leaf == NONE {
        return;
    }
    let couple = local_pair_of(kept_pairs_at(part.pair));
    let l = concave_in(couple);
    let reach = reach_of(couple);
    let probe = probe_of(l, reach);
    let height = min(SUBTREE_HEIGHT, l.height);
    let end = min(part.first_leaf + (1u << (2u * height)), l.leaves);

    var leaf = part.first_leaf;
    var tier = height;
    loop {
        // Lanes find their leaves at different times. Each waits here with its own, and they go on together.
        var found = NONE;
        loop {
            let hit = reaches(probe, node_bounds(l, tier, leaf));
            found = select(NONE, leaf, hit && tier == 0u);
            advance_traversal(&leaf, &tier, hit, height);
            if found != NONE || leaf >= end {
                break;
            }
        }
        if found != NONE {
            var place = first_triangle(l, found);
            loop {
                if is_within_reach(l, reach, heart_of(couple.b), place) {
                    append(&part, place, class_of(couple.b.shape.kind));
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
    set_parts(item, part);
}
