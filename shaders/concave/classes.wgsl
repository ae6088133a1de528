// Triangle contacts are listed by the class of their convex shape: spheres, capsules, boxes, and the rest. They are
// worked on in that order, so that no sphere waits in a subgroup for a hull.
//
// The list has two segments, each with room for every triangle contact. Two classes share one, and fill it from its
// ends.
#import common/tick

#column read_write classed_triangles: u32

// Returns where the list holds entry `place` of a class.
fn classed_slot(shape_class: u32, place: u32) -> u32 {
    let segment_start = shape_class / 2u * tick.triangle_contact_capacity;
    let from_the_end = tick.triangle_contact_capacity - 1u - place;
    return segment_start + select(place, from_the_end, shape_class % 2u == 1u);
}

// Returns the triangle contact that comes `rank`th, with the classes laid end to end.
fn triangle_contact_of_rank(rank: u32) -> u32 {
    let class_sizes = vec3(count(CLASS_SIZES), count(CLASS_SIZES + 1u), count(CLASS_SIZES + 2u));
    let class_ends = vec3(class_sizes.x, class_sizes.x + class_sizes.y, class_sizes.x + class_sizes.y + class_sizes.z);
    // This is one for each class that ends before the rank.
    let passed = vec3u(vec3(rank) >= class_ends);
    let shape_class = dot(passed, vec3(1u));
    return classed_triangles_at(classed_slot(shape_class, rank - dot(passed, class_sizes)));
}
