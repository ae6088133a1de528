// One invocation per shape in `swept_shapes`, after the solver. It reads the path that the solver really gave the
// shape's body, and follows the shape's inner centre along it, through the tree, and against each obstacle of the type
// that `launch.index` names. It writes the first time of impact, and whether the body is stuck, to the body's `claims`,
// for `continuous/clamp` to act on.
//
// Speculative manifolds deal with what can be foreseen. This is for the rest: a ricochet, a blow, a squeeze. While its
// inner centre is on the right side of a surface, contacts will push a shape out on that side.
#import common/contact_spring
#import common/for_counted
#import common/sizes
#import contact/filter
#import continuous/time_of_impact
#import types/fracture

#column read nodes: Node
#column read pieces: Piece

// An inner centre within this many inner radii of the centre of mass stays where it is, however its body turns.
const CENTERED_DISTANCE: f32 = 0.01;
// The rounding error of a position in world space, as a fraction of its coordinates.
const POSITION_ROUNDING: f32 = 2e-7;

fn item_count() -> u32 {
    return count(SWEPT_SHAPES);
}

fn claim_impact(shape: Shape, obstacle: Shape, time: f32) {
    atomicMax(&claims[shape.body].stop, pack_impact(time, obstacle.body));
    if time == STUCK {
        atomicOr(&claims[shape.body].votes, VOTE_STUCK);
        let normal = rotate(bodies_rotation(obstacle.body), stuck_normal);
        atomicMax(&claims[shape.body].stuck_normal, packed_normal(normal));
    }
    // One impact is enough to make `continuous/clamp` run over all the swept shapes.
    set_count(CLAMPED_SHAPES, sizes.swept_shapes);
}

// An inner centre that is away from the centre of mass is followed a second time, as the body turns on the spot. That
// tells whether the body may keep its rotation, should it be stuck. The loop keeps to one copy of `time_of_impact`.
fn sweep_against(shape: Shape, body: Body, solved_path: Path, obstacle: Shape) {
    let obstacle_path = path_of(obstacle.body, body);
    let is_centered = distance(shape.inner_center, solved_path.local_center) <= CENTERED_DISTANCE * shape.inner_radius;
    var path = solved_path;
    var is_on_the_spot = false;
    loop {
        let time = time_of_impact(shape, path, obstacle, obstacle_path);
        if time <= 1.0 && is_on_the_spot {
            atomicOr(&claims[shape.body].votes, VOTE_TURN_BLOCKED);
        } else if time <= 1.0 {
            claim_impact(shape, obstacle, time);
        }
        if is_centered || is_on_the_spot {
            break;
        }
        path.translation = obstacle_path.translation;
        is_on_the_spot = true;
    }
}

// A shape may sink into a convex obstacle that has a spring, however thin the shape is. A triangle has no inside to
// push it back from.
fn may_be_entered(obstacle: Shape) -> bool {
    return is_sprung(obstacle.rebound) && obstacle.kind != SHAPE_CONCAVE;
}

// A piece that has just been knocked out may pass through the others of its body: see `fracture/graze`.
fn may_be_grazed(shape: Shape, obstacle: Shape) -> bool {
    return has(shape.flags & obstacle.flags, SHAPE_PIECE) && pieces_list(shape.body) == pieces_list(obstacle.body) &&
        tick.number - pieces_freed_in(shape.body) <= GRAZING_TICKS;
}

fn run(item: u32) {
    let shape = shapes_at(swept_shapes_at(item));
    let body = bodies_at(shape.body);
    // Only a bullet is swept against dynamic bodies.
    if (launch.index == OBSTACLE_DYNAMIC) & !has(body.flags, BODY_BULLET) {
        return;
    }
    // The flags NODE_DYNAMIC, NODE_KINEMATIC and NODE_STATIC are consecutive bits, in the order of the rounds.
    let obstacle_type = NODE_DYNAMIC << launch.index;
    let path = path_of(shape.body, body);
    let lever = distance(shape.inner_center, path.local_center);

    // The tree is searched along the chord of the path, with a padding that covers its curve.
    let start = point_at(path, shape.inner_center, 0.0);
    let inverse_travel = reciprocal(point_at(path, shape.inner_center, 1.0) - start);
    let origin = vec3f(body.cell) * tick.cell_size + (body.offset + start);
    let padding = shape.inner_radius + length(path.delta_rotation) * lever + POSITION_ROUNDING * abs(origin);
    let world_range = world_range_of(world_of(shape.body));
    var leaf = 0u;
    var height = tick.tree_height;
    loop {
        // Lanes find their leaves at different times. Each waits after this loop, so they sweep together.
        var found = NONE;
        loop {
            let node = nodes_at(node_slot(height, node_index(height, leaf)));
            let hit = (has(node.contents, obstacle_type) & may_contain_world(node, world_range))
                && ray_hits_bounds(widen(Bounds(node.lower, node.upper), padding), origin, inverse_travel, 1.0);
            found = select(NONE, node.shape, hit);
            advance_traversal(&leaf, &height, hit, tick.tree_height);
            if found != NONE || leaf >= tick.leaf_count {
                break;
            }
        }
        if found != NONE {
            let obstacle = shapes_at(found);
            if can_collide(shape, obstacle) && !may_be_entered(obstacle) && !may_be_grazed(shape, obstacle) {
                sweep_against(shape, body, path, obstacle);
            }
        }
        if leaf >= tick.leaf_count {
            break;
        }
    }
}
