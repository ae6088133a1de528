// One invocation per pair, in a tick with fast impacts. In mode 0 each fast body learns of the first thing
// that will stop it. In mode 1 it gives up the manifolds beyond that, which the solver would otherwise
// push on before it found out.
#import common/counts
#import common/for_each
#import types/body
#import types/contact
#import types/scratch

var<storage> kept_pairs: array<Pair>;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet dynamics: Dynamics
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> claims: array<Claims>;

// A blow stops a body if it takes this much of its speed.
const SQUARE_ENOUGH: f32 = 0.3;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// `normal` points at the body. Times are inverted, so that zero means never and the greatest is the first.
fn note(body: u32, other: u32, other_yields: bool, normal: vec3f, time: f32) {
    let velocity = motions[body].linear;
    let size = dynamics_at(body).reach / max(length(velocity) * tick.dt, TINY);
    let is_square = dot(motions[other].linear - velocity, normal) > SQUARE_ENOUGH * length(velocity);
    if size < 1.0 && is_square && (!other_yields || dynamics_at(other).inverse_mass <= dynamics_at(body).inverse_mass) {
        atomicMax(&claims[body].first_impact, ~bitcast<u32>(time + size));
    }
}

fn is_late(body: u32, time: f32) -> bool {
    return bitcast<u32>(time) > ~atomicLoad(&claims[body].first_impact);
}

fn run(item: u32) {
    let link = kept_pairs[item].link;
    if has(link, PAIR_PARTED) {
        return;
    }
    for (var slot = manifold_of(link); slot != NO_MANIFOLD; slot = manifolds[slot].next) {
        let m = manifolds[slot];
        let yields = vec2(has(m.flags, MANIFOLD_A_DYNAMIC), has(m.flags, MANIFOLD_B_DYNAMIC));
        let is_second = launch.mode == 1u;
        if is_second & (is_late(m.body_a, m.time) || is_late(m.body_b, m.time)) {
            manifolds[slot].flags = 0u;
        }
        let normal = rotate(bodies[m.body_a].rotation, m.normal);
        if yields.x & !is_second {
            note(m.body_a, m.body_b, yields.y, -normal, m.time);
        }
        if yields.y & !is_second {
            note(m.body_b, m.body_a, yields.x, normal, m.time);
        }
    }
}
