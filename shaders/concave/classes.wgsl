// Facets are worked on class by class, so that no sphere waits in a subgroup for a hull. Two classes share a lane of
// this list, one from each end.
#import common/tick

#column read_write classed_triangles: u32

fn class_of(kind: u32) -> u32 {
    return u32(kind > SHAPE_SPHERE) + u32(kind > SHAPE_CAPSULE) + u32(kind > SHAPE_ROUNDED_BOX);
}

fn classed_slot(group: u32, place: u32) -> u32 {
    return group / 2u * tick.triangle_contact_capacity + select(place, tick.triangle_contact_capacity - 1u - place, group % 2u == 1u);
}

fn facet_at(item: u32) -> u32 {
    let sizes = vec3(count(CLASS_SIZES), count(CLASS_SIZES + 1u), count(CLASS_SIZES + 2u));
    let is_past = vec3u(vec3(item) >= vec3(sizes.x, sizes.x + sizes.y, sizes.x + sizes.y + sizes.z));
    return classed_triangles_at(classed_slot(dot(is_past, vec3(1u)), item - dot(is_past, sizes)));
}
