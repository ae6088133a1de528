// One invocation per awake shape, after the solver. Lists those that may have been taken through something.
#import common/counters
#import common/for_each
#import common/speed
#import common/state
#import types/scratch

var<storage> kept_shapes: array<u32>;
#sheet shapes: Shape
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
var<storage, read_write> claims: array<Claims>;
var<storage, read_write> swept_shapes: array<u32>;

fn item_count() -> u32 {
    return count(KEPT_SHAPES);
}

fn run(item: u32) {
    let slot = kept_shapes[item];
    let shape = shapes_at(slot);
    let body = bodies[shape.body];
    let motion = motions[shape.body];
    let travel = length(motion.shift) + length(motion.turn) * (length(shape.heart) + length(body.arm));
    let is_suspect = is_far(travel, shape.inner_radius) || has(atomicLoad(&claims[shape.body].votes), VOTE_MAY_TUNNEL);
    if is_suspect && is_pushable(body.flags) && !has(shape.flags, SHAPE_SENSOR) && is_finite(motion.shift + motion.turn) {
        swept_shapes[take_place(SWEPT_SHAPES)] = slot;
    }
}
