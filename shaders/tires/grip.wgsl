// One invocation per active pair, before the solver. Gives each manifold of a tyre its place on the slip curve.
//
// Let x be the slip as a fraction of the slip at which the grip peaks, combined over both directions as an ellipse. The
// grip is 2x - x^2 of the peak up to there, and then falls smoothly to the sliding grip. The rise is far too steep to
// apply as a force, so the solver's friction takes it as a creep in proportion to the force, with the slope that the
// curve's secant has as the tick begins. The fall only scales the coefficient of friction.
//
// Reads the pair's shapes, manifolds and bodies. Writes the manifolds' friction and rolling resistance.
#import common/counts
#import common/for_each
#import contact/placed_manifold
#import types/shape

#column read shapes: Shape

// The grip has fallen to the sliding grip at this multiple of the peak's slip.
const FULL_SLIDE: f32 = 4.0;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn set_grip(slot: u32, tire: Shape) {
    let manifold = manifolds_at(slot);
    let placed = placed_manifold(manifold, tire.body);
    let axle = rotate(compose(placed.own.rotation, tire.rotation), vec3(0.0, 1.0, 0.0));
    let forward = direction_or(cross(axle, placed.normal), frame_around(placed.normal)[0]);
    let belt = rotate(select(placed.other.rotation, placed.own.rotation, placed.is_own_a), manifold.surface_velocity);
    let sliding = placed.velocity + select(belt, -belt, placed.is_own_a);
    let slip = vec2(dot(sliding, forward), dot(sliding, cross(placed.normal, forward)));
    let tread_speed = dot(cross(motions_angular(tire.body), placed.point - placed.own.arm), forward);
    let speed = max(abs(tread_speed), abs(slip.x - tread_speed));

    // A tyre at rest does not creep, and is not taken to slide on account of rounding.
    let peaks = tire.scale.xy;
    let x = length(slip / peaks) / max(speed, tick.bounce_speed);
    let direction = direction_or(vec3(slip / peaks, 0.0), vec3(1.0, 0.0, 0.0)).xy;
    let creep = max(speed - tick.sleep_speed, 0.0) * length(direction * peaks) / (2.0 - min(x, 1.0));
    set_manifolds_friction(slot, manifold.friction * mix(1.0, tire.scale.z, smoothstep(1.0, FULL_SLIDE, x)));
    set_manifolds_rolling_resistance(slot, -creep);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if first_live_manifold(pair) == NO_MANIFOLD || !has(shapes_flags(pair.a) | shapes_flags(pair.b), SHAPE_TIRE) {
        return;
    }
    // A tyre is a cylinder, so its manifolds are built afresh in every tick.
    let tire = shapes_at(select(pair.b, pair.a, has(shapes_flags(pair.a), SHAPE_TIRE)));
    for (var slot = first_live_manifold(pair); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
        if has(manifolds_flags(slot), MANIFOLD_POINTS) {
            set_grip(slot, tire);
        }
    }
}
