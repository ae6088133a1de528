// A pair's two shapes, placed for the narrow phase, and their motion through the tick.
//
// Vectors are in world axes. Positions count from the origin of the smaller shape's body, where floats are finest.
// Shape a does not translate, and b moves past it. A `time` is a fraction of the tick, from 0 to 1.
#import common/position
#import common/queues
#import common/speed
#import geometry/convex
#import types/contact

#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion
#column read_write kept_pairs: Pair

// Two thin dynamic shapes have a margin of this many inner radii of the thicker.
const THIN_MARGIN: f32 = 4.0;

struct PairShape {
    shape: Shape,
    convex: Convex,
    // The pose of the shape's body.
    origin: vec3f,
    rotation: vec4f,
    center_of_mass: vec3f,
    // The rotation vector by which the body will turn in this tick, and the furthest that this carries any part of the
    // core. Both are zero unless the body spins fast.
    delta_rotation: vec3f,
    swing: f32,
    is_dynamic: bool,
}

struct LocalPair {
    a: PairShape,
    b: PairShape,
    // How far b will move past a in this tick, if nothing stops it.
    travel: vec3f,
}

fn pair_shape(shape: Shape, body: Body, origin: vec3f) -> PairShape {
    let core = convex(shape, origin, body.rotation);
    let is_dynamic = has(body.flags, BODY_DYNAMIC);
    return PairShape(shape, core, origin, body.rotation, origin + body.arm, vec3(0.0), 0.0, is_dynamic);
}

// Places a pair's shapes, and gives them no motion.
fn local_pair_at_rest(pair: Pair) -> LocalPair {
    let a = shapes_at(pair.a);
    let b = shapes_at(pair.b);
    let body_a = bodies_at(a.body);
    let body_b = bodies_at(b.body);
    let a_to_b = between(body_a, body_b);
    let origin_a = select(vec3(0.0), -a_to_b, largest(a.extent) > largest(b.extent));
    return LocalPair(pair_shape(a, body_a, origin_a), pair_shape(b, body_b, origin_a + a_to_b), vec3(0.0));
}

// Gives a shape its rotation through the tick, if that is fast enough to matter.
fn with_spin(resting: PairShape, delta_rotation: vec3f) -> PairShape {
    let lever = resting.convex.position - resting.center_of_mass;
    let swing = swing_of(resting.shape, lever, resting.convex.axes[1], delta_rotation);
    let one_if_fast = f32(is_far(swing, resting.shape.inner_radius));
    var spinning = resting;
    spinning.delta_rotation = one_if_fast * delta_rotation;
    spinning.swing = one_if_fast * swing;
    return spinning;
}

// Places a pair's shapes, with the motion that their velocities predict.
fn local_pair_of(pair: Pair) -> LocalPair {
    let resting = local_pair_at_rest(pair);
    let a = resting.a.shape.body;
    let b = resting.b.shape.body;
    // The columns are b's travel past a, a's rotation and b's rotation.
    var deltas = mat3x3(motions_linear(b) - motions_linear(a), motions_angular(a), motions_angular(b)) * tick.dt;
    if has(pair.link, PAIR_SENSOR) {
        // A sensor has to see where a shape really went, and not where it was heading. So its pairs run the last tick
        // backward, unless an edit has disturbed them since.
        let backward = -f32(pair.slack > STALE);
        let relative_motion = motions_delta_position(b) - motions_delta_position(a);
        deltas = mat3x3(relative_motion, motions_delta_angle(a), motions_delta_angle(b)) * backward;
    }
    return LocalPair(with_spin(resting.a, deltas[1]), with_spin(resting.b, deltas[2]), deltas[0]);
}

// Returns the same pair with a and b exchanged.
fn swapped_pair(local: LocalPair) -> LocalPair {
    return LocalPair(local.b, local.a, -local.travel);
}

// Rotates a core about a point, and then translates it.
fn moved_core(core: Convex, center_of_mass: vec3f, translation: vec3f, delta_rotation: vec3f) -> Convex {
    var moved = core;
    if any(delta_rotation != vec3(0.0)) {
        let rotation = rotation_matrix(rotation_by(delta_rotation));
        moved.axes = rotation * core.axes;
        let lever = core.position - center_of_mass;
        moved.position = center_of_mass + rotation * lever;
    }
    moved.position += translation;
    return moved;
}

fn core_a_at(local: LocalPair, time: f32) -> Convex {
    return moved_core(local.a.convex, local.a.center_of_mass, vec3(0.0), time * local.a.delta_rotation);
}

fn core_b_at(local: LocalPair, time: f32) -> Convex {
    return moved_core(local.b.convex, local.b.center_of_mass, time * local.travel, time * local.b.delta_rotation);
}

// Returns the inner radius of the thinner shape. A concave shape has none, and is always shape a.
fn inner_radius_of(local: LocalPair) -> f32 {
    let inner_radius_a = select(local.a.shape.inner_radius, FAR, local.a.shape.kind == SHAPE_CONCAVE);
    return min(inner_radius_a, local.b.shape.inner_radius);
}

// The distance within which a pair has a manifold. In a stack of coins, the world's margin would give each coin one
// with the next ten, and most of those would find no colour.
fn margin_of(local: LocalPair) -> f32 {
    let by_thickness = THIN_MARGIN * max(local.a.shape.inner_radius, local.b.shape.inner_radius);
    let least = max(tick.slop, length(tick.gravity) * tick.dt * tick.dt);
    return select(tick.margin, min(max(by_thickness, least), tick.margin), local.a.is_dynamic && local.b.is_dynamic);
}

// Whether one shape could get half way through the other in this tick.
fn is_fast(local: LocalPair) -> bool {
    return is_far(length(local.travel) + local.a.swing + local.b.swing, inner_radius_of(local));
}

// Whether exactly one of the bodies is dynamic. The other is then called the obstacle, and the dynamic one the mover.
fn has_obstacle(local: LocalPair) -> bool {
    return local.a.is_dynamic != local.b.is_dynamic;
}

// Returns a length that is too small to matter to either shape.
fn tolerance_of(local: LocalPair) -> f32 {
    return min(0.1 * tick.slop, 0.01 * inner_radius_of(local));
}

// Gives up the manifolds of `kept_pairs[index]`. The narrow phase skips the pair until its shapes have moved by
// `slack`.
fn mark_separated(index: u32, pair: Pair, slack: f32) {
    set_kept_pairs_link(index, pair.link | PAIR_PARTED);
    set_kept_pairs_slack(index, slack);
}
