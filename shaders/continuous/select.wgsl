// One invocation per awake shape, after the solver. It reads the shape, how far its body has moved, and whether the
// body has a manifold that may tunnel. It writes the shape to `swept_shapes` if the solver may have taken it through
// something. Such a shape is a candidate for continuous collision detection (CCD).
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
    // This bounds how far the shape's inner centre has gone.
    let lever = length(shape.inner_center) + length(body.arm);
    let travel = length(motion.delta_position) + length(motion.delta_angle) * lever;
    let may_tunnel = is_far(travel, shape.inner_radius) || has(atomicLoad(&claims[shape.body].votes), VOTE_MAY_TUNNEL);
    let is_solid = !has(shape.flags, SHAPE_SENSOR);
    if may_tunnel && is_pushable(body.flags) && is_solid && is_finite(motion.delta_position + motion.delta_angle) {
        set_swept_shapes(take_place(SWEPT_SHAPES), slot);
    }
}
