// One invocation per active pair, before the solver. With a `launch.index` of zero it finds the first shape that each
// projectile strikes in this tick. With one it picks one of the projectile's own shapes that do so. With two it has
// that pair raise a hit, and drops the projectile's other manifolds.
//
// Reads the pair's shapes, manifolds and bodies. Writes the projectile's strike, the manifolds and the pair's slack.
#import common/counts
#import common/for_each
#import contact/placed_manifold
#import types/gameplay
#import types/shape

#column read shapes: Shape
#buffer read_write projectiles: array<Projectile>

// With this much friction, a projectile that sticks hands over all its momentum.
const STICKING_FRICTION: f32 = 1e3;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// The fraction of the tick that goes by before the shapes touch. It is over one if they do not.
fn time_of_strike(manifold: Manifold, body: u32) -> f32 {
    let placed = placed_manifold(manifold, body);
    let closing = -dot(placed.velocity, placed.normal) * tick.dt;
    if !has(manifold.flags, MANIFOLD_POINTS) || closing <= 0.0 {
        return FAR;
    }
    return select(max(placed.separation, 0.0) / closing, manifold.time, manifold.time > 0.0);
}

fn strike_with(item: u32, pair: Pair, own: u32, other: u32) {
    let body = shapes_body(own);
    let first = atomicLoad(&projectiles[body].strike);
    for (var slot = first_live_manifold(pair); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
        let time = time_of_strike(manifolds_at(slot), body);
        // The greatest key is that of the earliest time, and then of the highest slot.
        let key = ((STRIKE_TIMES - u32(min(time, 1.0) * f32(STRIKE_TIMES - 1u))) << STRIKE_SHAPE_BITS) | other;
        let is_first = key == first && time <= 1.0;
        if launch.index == 0u && time <= 1.0 {
            atomicMax(&projectiles[body].strike, key);
        } else if launch.index == 1u && is_first {
            atomicMax(&projectiles[body].striker, own);
        } else if launch.index == 2u && is_first && own == atomicLoad(&projectiles[body].striker) {
            atomicMax(&projectiles[body].time, ~bitcast<u32>(time));
            set_manifolds_hit_speed(slot, 0.0);
            if has(shapes_flags(own), SHAPE_STICKS) {
                set_manifolds_friction(slot, STICKING_FRICTION);
                set_manifolds_rebound(slot, 0.0);
            }
        } else if launch.index == 2u && first != 0u {
            drop_manifold(slot);
            set_kept_pairs_slack(item, 0.0);
        }
    }
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if first_live_manifold(pair) == NO_MANIFOLD {
        return;
    }
    for (var side = 0u; side < 2u; side++) {
        let own = select(pair.a, pair.b, side == 1u);
        if has(shapes_flags(own), SHAPE_PROJECTILE) {
            strike_with(item, pair, own, pair.a ^ pair.b ^ own);
        }
    }
}
