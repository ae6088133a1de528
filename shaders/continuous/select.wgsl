// One invocation per awake shape, after the solver. Lists those that may have been taken through something.
#import common/counters
#import common/for_each
#import common/speed
#import common/state
#import types/scratch

#column read kept_shapes: u32
#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion
#buffer read_write claims: array<Claims>
#column read_write swept_shapes: u32

fn item_count() -> u32 {
    return count(KEPT_SHAPES);
}

fn run(item: u32) {
    let slot = kept_shapes_at(item);
    let shape = shapes_at(slot);
    let body = bodies_at(shape.body);
    let motion = motions_at(shape.body);
    let travel = length(motion.shift) + length(motion.turn) * (length(shape.heart) + length(body.arm));
    let is_suspect = is_far(travel, shape.inner_radius) || has(atomicLoad(&claims[shape.body].votes), VOTE_MAY_TUNNEL);
    if is_suspect && is_pushable(body.flags) && !has(shape.flags, SHAPE_SENSOR) && is_finite(motion.shift + motion.turn) {
        set_swept_shapes(take_place(SWEPT_SHAPES), slot);
    }
}
