// A pair's two shapes in world axes, about the origin of the smaller one's body, where floats are finest.
#import common/position
#import common/queues
#import common/speed
#import geometry/convex
#import types/contact

#column read shapes: Shape
#column read bodies: Body
#column read motions: Motion
#column read_write kept_pairs: Pair

struct PairShape {
    shape: Shape,
    convex: Convex,
    origin: vec3f,
    rotation: vec4f,
    // Its centre of mass, and how it will turn about that in this tick: not at all, unless that is fast.
    pivot: vec3f,
    turn: vec3f,
    swing: f32,
    is_dynamic: bool,
}

struct LocalPair {
    a: PairShape,
    b: PairShape,
    // How far b will move past a in this tick, if nothing stops it.
    travel: vec3f,
}

fn party(shape: Shape, body: Body, origin: vec3f) -> PairShape {
    return PairShape(shape, convex(shape, origin, body.rotation), origin, body.rotation, origin + body.arm, vec3(0.0), 0.0, has(body.flags, BODY_DYNAMIC));
}

fn local_pair_at_rest(pair: Pair) -> LocalPair {
    let a = shapes_at(pair.a);
    let b = shapes_at(pair.b);
    let body_a = bodies_at(a.body);
    let body_b = bodies_at(b.body);
    let apart = between(body_a, body_b);
    let origin = select(vec3(0.0), -apart, largest(a.extent) > largest(b.extent));
    return LocalPair(party(a, body_a, origin), party(b, body_b, origin + apart), vec3(0.0));
}

fn turning(p: PairShape, turn: vec3f) -> PairShape {
    let swing = swing_of(p.shape, p.convex.position - p.pivot, p.convex.axes[1], turn);
    let spins = f32(is_far(swing, p.shape.inner_radius));
    return PairShape(p.shape, p.convex, p.origin, p.rotation, p.pivot, spins * turn, spins * swing, p.is_dynamic);
}

// A sensor has to see where a shape really went and not where it was heading, so its pairs look back
// over the last tick.
fn local_pair_of(pair: Pair) -> LocalPair {
    let c = local_pair_at_rest(pair);
    let a = c.a.shape.body;
    let b = c.b.shape.body;
    var course = mat3x3(motions_linear(b) - motions_linear(a), motions_angular(a), motions_angular(b)) * tick.dt;
    if has(pair.link, PAIR_SENSOR) {
        course = mat3x3(motions_shift(b) - motions_shift(a), motions_turn(a), motions_turn(b)) * -f32(pair.slack > STALE);
    }
    return LocalPair(turning(c.a, course[1]), turning(c.b, course[2]), course[0]);
}

fn carried(c: Convex, pivot: vec3f, shift: vec3f, turn: vec3f) -> Convex {
    var moved = c;
    if any(turn != vec3(0.0)) {
        let r = rotation_matrix(rotation_by(turn));
        moved.axes = r * c.axes;
        let lever = c.position - pivot;
        moved.position = pivot + r * lever;
    }
    moved.position += shift;
    return moved;
}

// These two are the shapes `time` of the way through the tick.
fn a_at(c: LocalPair, time: f32) -> Convex {
    return carried(c.a.convex, c.a.pivot, vec3(0.0), time * c.a.turn);
}

fn b_at(c: LocalPair, time: f32) -> Convex {
    return carried(c.b.convex, c.b.pivot, time * c.travel, time * c.b.turn);
}

// Of the thinner shape. A level has none of its own.
fn inner_radius_of(c: LocalPair) -> f32 {
    return min(select(c.a.shape.inner_radius, FAR, c.a.shape.kind == SHAPE_CONCAVE), c.b.shape.inner_radius);
}

fn is_fast(c: LocalPair) -> bool {
    return is_far(length(c.travel) + c.a.swing + c.b.swing, inner_radius_of(c));
}

// A length too small to matter to either shape.
fn negligible(c: LocalPair) -> f32 {
    return min(0.1 * tick.slop, 0.01 * inner_radius_of(c));
}

// Gives up the pair's manifolds, and leaves the pair alone until it has moved by `slack`.
fn part(index: u32, pair: Pair, slack: f32) {
    set_kept_pairs_link(index, pair.link | PAIR_PARTED);
    set_kept_pairs_slack(index, slack);
}
