// One invocation per suspect shape. Follows its heart along the way that the solver really took it, in the
// frame of each obstacle, and tells its body to stop before the heart gets to one.
//
// Manifolds deal with what can be foreseen. This is for the rest: a ricochet, a blow, a squeeze. While
// its heart is on the right side of a surface, contacts will push a shape out on that side.
#import common/for_counted
#import common/sizes
#import continuous/course
#import geometry/gjk
#import geometry/concave
#import contact/filter

#column read nodes: Node

// How near a heart may come to a surface, in inner radii.
const STANDOFF: f32 = 0.25;
// A shape is thin if its inner radius is under this much of its reach. Only a thin one can lie with its heart on a
// surface and all its contact points to one side, and so get stuck.
const THIN: f32 = 0.1;
// A shape whose heart is within this many inner radii of a surface is touching it. If a thin one has to be taken back even
// so, it stops at the second distance, and the next tick can tell that from a first touch.
const TOUCHING_GAP: f32 = 1.1;
const PRESSED_GAP: f32 = 0.75;
// A heart within this many inner radii of the centre of mass stays where it is, however its body turns.
const CENTERED: f32 = 0.01;
// In place of a time: a heart that the solver drives on into a surface, though it has no room left.
const STUCK: f32 = -FAR;
// The normal where `approach` last returned STUCK, in the obstacle's frame.
var<private> stuck_normal: vec3f;
// In radians: a curved way is followed in straight pieces of this much.
const PIECE: f32 = 0.1;
const MOST_PIECES: f32 = 32.0;
const APPROACH_ROUNDS: u32 = 8u;

fn item_count() -> u32 {
    return count(SWEPT_SHAPES);
}

// For a heart that goes from the origin by `travel`: the part of that after which its shape would about touch, which
// may be negative; or FAR if the heart keeps its distance. It is STUCK if a thin shape has a manifold, and yet
// would not get anywhere.
fn approach(obstacle: Shape, c: Convex, travel: vec3f, inner_radius: f32, is_thin: bool) -> f32 {
    let standoff = STANDOFF * inner_radius;
    var shifted = c;
    var time = 0.0;
    var stop = FAR;
    var round = 0u;
    var first_gap = 0.0;
    loop {
        shifted.position = c.position - time * travel;
        let axis = gjk_axis(shifted, origin_core(), c.radius + inner_radius);
        let gap = axis.separation - c.radius;
        let closing = -dot(axis.normal, travel);
        round++;
        let is_inside = round == 1u && gap <= 0.0 && c.kind != SHAPE_CONCAVE;
        first_gap = select(first_gap, gap, round == 1u);
        let has_arrived = gap <= standoff || round == APPROACH_ROUNDS;
        if has_arrived && closing > 0.0 && !is_inside && !is_wrong_way(obstacle, axis.normal) {
            let was_touching = is_thin && first_gap <= TOUCHING_GAP * inner_radius;
            stop = time - max(select(1.0, PRESSED_GAP, was_touching) * inner_radius - gap, 0.0) / closing;
            // Against what can move, a time has few bits, and so a short way counts as none.
            let is_rounded_away = is_thin && launch.index != STATIC_ROUND && first_gap <= inner_radius + tick.slop;
            stop = select(max(stop, -MOST_PIECES), STUCK, stop < LEAST_TIME && (was_touching || is_rounded_away));
            stuck_normal = select(stuck_normal, axis.normal, stop == STUCK);
        }
        time += (gap - 0.5 * standoff) / max(closing, 1e-6 * standoff);
        if has_arrived || time > 1.0 {
            break;
        }
    }
    return stop;
}

fn approach_level(obstacle: Shape, start: vec3f, travel: vec3f, inner_radius: f32, is_thin: bool) -> f32 {
    let l = concave_of(obstacle, -start, IDENTITY);
    var trail = begin_traversal(l, travel, STANDOFF * inner_radius);
    var stop = FAR;
    for (var first = next_leaf(l, &trail, 1.0); first != NONE; first = next_leaf(l, &trail, 1.0)) {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(l, place);
            let t = triangle_core(l, corners.points);
            if corners.exist.x && side_toward(l, t, vec3(0.0)) * dot(t.axes[2], travel) < 0.0 {
                stop = min(stop, approach(obstacle, t, travel, inner_radius, is_thin));
            }
        }
    }
    return stop;
}

fn time_to_stop(shape: Shape, own: Course, obstacle: Shape, theirs: Course) -> f32 {
    let is_offset = distance(shape.heart, own.center) > STANDOFF * shape.inner_radius;
    let is_thin = shape.inner_radius < THIN * length(shape.extent);
    let pieces = clamp(ceil((f32(is_offset) * length(own.turn) + length(theirs.turn)) / PIECE), 1.0, MOST_PIECES);
    var start = seen_from(theirs, point_at(own, shape.heart, 0.0), 0.0);
    var stop = FAR;
    var piece = 0.0;
    loop {
        let time = (piece + 1.0) / pieces;
        let end = seen_from(theirs, point_at(own, shape.heart, time), time);
        if CONCAVE && obstacle.kind == SHAPE_CONCAVE {
            stop = approach_level(obstacle, start, end - start, shape.inner_radius, is_thin);
        } else {
            stop = approach(obstacle, convex(obstacle, -start, IDENTITY), end - start, shape.inner_radius, is_thin);
        }
        // A heart that is stuck in a later piece has at least got that far.
        if stop != STUCK || piece > 0.0 {
            stop = (piece + select(stop, 0.0, stop == STUCK)) / pieces;
        }
        start = end;
        piece += 1.0;
        if stop <= 1.0 || piece >= pieces {
            break;
        }
    }
    return stop;
}

fn run(item: u32) {
    let shape = shapes_at(swept_shapes_at(item));
    let body = bodies_at(shape.body);
    let kind = NODE_DYNAMIC << launch.index;
    if !has(kind, select(~NODE_DYNAMIC, NONE, has(body.flags, BODY_BULLET))) {
        return;
    }
    let own = course_of(shape.body, body);
    if distance(shape.heart, own.center) > CENTERED * shape.inner_radius {
        atomicOr(&claims[shape.body].votes, VOTE_OFF_CENTER);
    }
    let start = point_at(own, shape.heart, 0.0);
    let inverse = reciprocal(point_at(own, shape.heart, 1.0) - start);
    let origin = vec3f(body.cell) * tick.cell_size + (body.offset + start);
    let padding = shape.inner_radius + length(own.turn) * distance(shape.heart, own.center) + 2e-7 * abs(origin);

    let mark = world_range_of(world_of(shape.body));
    var leaf = 0u;
    var level = tick.tree_height;
    loop {
        var found = NONE;
        loop {
            let node = nodes_at(node_slot(level, leaf >> (2u * level)));
            let hit = (has(node.contents, kind) & may_contain_world(node, mark)) && crosses(widen(Bounds(node.lower, node.upper), padding), origin, inverse, 1.0);
            found = select(NONE, node.shape, hit);
            advance_traversal(&leaf, &level, hit, tick.tree_height);
            if found != NONE || leaf >= tick.leaf_count {
                break;
            }
        }
        if found != NONE && can_collide(shape, shapes_at(found)) {
            let obstacle = shapes_at(found);
            let time = time_to_stop(shape, own, obstacle, course_of(obstacle.body, body));
            if time <= 1.0 {
                atomicMax(&claims[shape.body].stop, stop_at(time, obstacle.body));
                if time == STUCK {
                    atomicOr(&claims[shape.body].votes, VOTE_STUCK);
                    let normal = rotate(bodies_rotation(obstacle.body), stuck_normal);
                    atomicMax(&claims[shape.body].stuck_normal, packed_normal(normal));
                }
                set_count(CLAMPED_SHAPES, sizes.swept_shapes);
            }
        }
        if leaf >= tick.leaf_count {
            break;
        }
    }
}
