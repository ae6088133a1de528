// A pair's two shapes in world axes, about the origin of the smaller one's body, where floats are finest.
#import common/position
#import common/queues
#import geometry/convex
#import types/contact

var<storage> shapes: array<Shape>;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
var<storage, read_write> kept_pairs: array<Pair>;

struct Party {
    shape: Shape,
    convex: Convex,
    origin: vec3f,
    rotation: vec4f,
    is_dynamic: bool,
}

struct Couple {
    a: Party,
    b: Party,
    // How far b will move past a in this tick, if nothing stops it.
    travel: vec3f,
}

fn party(shape: Shape, body: Body, origin: vec3f) -> Party {
    return Party(shape, convex(shape, origin, body.rotation), origin, body.rotation, has(body.flags, BODY_DYNAMIC));
}

// With b moved by `time` of its travel.
fn couple_at(pair: Pair, time: f32) -> Couple {
    let a = shapes[pair.a];
    let b = shapes[pair.b];
    let body_a = bodies[a.body];
    let body_b = bodies[b.body];
    let travel = (motions[b.body].linear - motions[a.body].linear) * tick.dt;
    let apart = between(body_a, body_b) + time * travel;
    let origin = select(vec3(0.0), -apart, largest(a.extent) > largest(b.extent));
    return Couple(party(a, body_a, origin), party(b, body_b, origin + apart), travel);
}

// A length too small to matter to either shape.
fn negligible(couple: Couple) -> f32 {
    return min(0.1 * tick.slop, 0.01 * min(couple.a.shape.inner_radius, couple.b.shape.inner_radius));
}

// Gives up the pair's manifold, and leaves the pair alone until it has moved by `slack`.
fn part(index: u32, pair: Pair, slack: f32) {
    kept_pairs[index].link = pair.link | PAIR_PARTED;
    kept_pairs[index].slack = slack;
}
