// Gathers the collision categories of each active body, in a world in which some field has a mask. With a
// `launch.index` of zero one invocation is an active body, and clears its categories. Otherwise it is an active shape,
// and adds its own to its body's.
//
// Reads the active lists and the shape. Writes `categories`.
#import common/counts
#import common/for_each
#import types/shape

#column read listed_bodies: u32
#column read listed_shapes: u32
#column read shapes: Shape
#buffer read_write categories: array<atomic<u32>>

fn item_count() -> u32 {
    return select(count(LISTED_SHAPES), count(LISTED_BODIES), launch.index == 0u);
}

fn run(item: u32) {
    if launch.index == 0u {
        atomicStore(&categories[listed_bodies_at(item)], 0u);
        return;
    }
    let shape = shapes_at(listed_shapes_at(item));
    if shape.kind != SHAPE_NONE && !has(shape.flags, SHAPE_SENSOR) {
        atomicOr(&categories[shape.body], shape.category);
    }
}
