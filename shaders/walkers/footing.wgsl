// One invocation per active pair, before the solver. Turns each manifold of a walker, which is a character with a mass,
// into a floor or a wall.
//
// A floor is a slope that it can stand on, or the edge of something that it can step onto. It is made level, so that
// the walker neither slides down it nor is thrown off its top, and it runs under the walker like a conveyor, with as
// much friction as the walker has strength. The solver then sees to riding, pushing and weighing on things. Any other
// manifold is a wall, which has no friction.
//
// Reads the pair's shapes, manifolds and bodies, and the walker's orders. Writes the manifolds, the pair's slack, and
// what `walkers/drive` needs to know in the walker's state.
#import common/counts
#import common/for_each
#import contact/placed_manifold
#import geometry/ray_shape
#import types/public

#buffer read walkers: array<Walker>
#buffer read_write walker_states: array<WalkerState>

// A tread is looked for this many radii beyond the point of contact.
const TREAD_DEPTH: f32 = 0.1;
// A surface is upright if the cosine between its normal and `up` is within this of zero.
const UPRIGHT_COSINE: f32 = 0.1;
// In the air, a walker gets onto an edge only if that is no more than this many radii above its feet.
const AIRBORNE_STEP: f32 = 0.5;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

// The list is in the order of the bodies' slots.
fn walker_of(body: u32) -> Walker {
    var first = 0u;
    var length = arrayLength(&walkers);
    while length > 1u {
        let half = length / 2u;
        first += select(0u, half, walkers[first + half].body <= body);
        length -= half;
    }
    return walkers[first];
}

// The height above the walker's feet of the edge that it touches, or FAR if it cannot step onto that.
fn height_of_step(walker: Walker, placed: PlacedManifold, shape_slot: u32, highest: f32) -> f32 {
    let height = dot(placed.point, walker.up);
    let is_upright = dot(placed.normal, walker.up) < UPRIGHT_COSINE;
    let shape = shapes_at(shape_slot);
    if shape.kind != SHAPE_CONCAVE {
        let core = convex(shape, between(placed.own, placed.other), placed.other.rotation);
        let top = dot(support(facing(core, walker.up), walker.up), walker.up) + shape.radius;
        if top <= highest {
            return select(height, top, is_upright);
        }
    }
    let outward = placed.point - walker.up * height;
    let beyond = outward + direction_or(outward, vec3(0.0)) * (TREAD_DEPTH * walker.radius);
    let start = placed.own.offset + beyond + walker.up * highest;
    let ray = Ray(placed.own.cell, NONE, start, NONE, -walker.up, highest - height + tick.margin, 0u);
    var visits = 0u;
    let tread = cast_at_shape(TalusRayHit(vec3(0.0), ray.reach, NONE, NONE, NONE), ray, shape_slot, &visits);
    let is_gentle = dot(tread.normal, walker.up) >= walker.min_floor_cosine;
    let is_tread = tread.shape != NONE && tread.distance > 0.0 && is_gentle;
    return select(FAR, select(height, highest - tread.distance, is_upright), is_tread);
}

// Gives a manifold a single point, on the other body, with a normal toward the walker and a gap.
fn aim_manifold(manifold: ptr<function, Manifold>, placed: PlacedManifold, normal: vec3f, gap: f32) {
    let on_own = placed.point + normal * gap;
    let on_other = placed.point - between(placed.own, placed.other);
    var point = rotate(conjugate(placed.own.rotation), on_own);
    (*manifold).normal = rotate(conjugate(placed.other.rotation), normal);
    (*manifold).height = dot(on_other, normal);
    if placed.is_own_a {
        point = rotate(conjugate(placed.other.rotation), on_other);
        (*manifold).normal = rotate(conjugate(placed.own.rotation), -normal);
        (*manifold).height = dot(on_own, -normal);
    }
    (*manifold).xs = vec4(point.x);
    (*manifold).ys = vec4(point.y);
    (*manifold).zs = vec4(point.z);
    (*manifold).radius = 0.0;
    (*manifold).time = 0.0;
    (*manifold).normal_impulses = vec4(sum4((*manifold).normal_impulses), 0.0, 0.0, 0.0);
    (*manifold).flags = ((*manifold).flags & ~(MANIFOLD_POINTS | MANIFOLD_MAY_TUNNEL | MANIFOLD_EMBEDDED)) | 1u;
}

fn make_floor(manifold: ptr<function, Manifold>, walker: Walker, placed: PlacedManifold, gap: f32) {
    aim_manifold(manifold, placed, walker.up, gap);
    let into_a = conjugate(select(placed.other.rotation, placed.own.rotation, placed.is_own_a));
    (*manifold).surface_velocity += rotate(into_a, select(-walker.velocity, walker.velocity, placed.is_own_a));
    (*manifold).friction = walker.traction;
    if gap <= tick.margin {
        atomicMax(&walker_states[walker.body].floor, placed.other_slot + 1u);
        atomicMax(&walker_states[walker.body].depth, bitcast<u32>(max(-gap, 0.0)));
    }
}

fn rewrite(slot: u32, walker: Walker, other_shape: u32) {
    var manifold = manifolds_at(slot);
    let placed = placed_manifold(manifold, walker.body);
    let cosine = dot(placed.normal, walker.up);
    let is_grounded = walker_states[walker.body].is_grounded == 1u && !has(walker.flags, WALKER_IS_NEW);
    let highest = select(min(AIRBORNE_STEP * walker.radius, walker.step_height), walker.step_height, is_grounded);
    manifold.friction = 0.0;
    manifold.rebound = min(manifold.rebound, 0.0);
    manifold.rolling_resistance = 0.0;
    var step = FAR;
    // Before it reaches an edge that is still ahead, the step that it is on may lift it.
    let highest_ahead = highest + tick.slop + f32(is_grounded) * max(placed.separation - tick.margin, 0.0);
    let is_low = dot(placed.point, walker.up) <= highest_ahead;
    if cosine < walker.min_floor_cosine && cosine > -UPRIGHT_COSINE && is_low {
        step = height_of_step(walker, placed, other_shape, highest_ahead);
    }
    let sideways = placed.normal - walker.up * cosine;
    if cosine >= walker.min_floor_cosine {
        make_floor(&manifold, walker, placed, placed.separation / cosine);
    } else if step < FAR && step > highest + tick.slop {
        manifold.flags &= ~MANIFOLD_POINTS;
    } else if step < FAR {
        // The round foot rests on the edge once that is under it, and until then nothing is in its way.
        let from_axis = length_squared(placed.point - walker.up * dot(placed.point, walker.up));
        let under_center = sqrt(max(walker.radius * walker.radius - from_axis, 0.0));
        make_floor(&manifold, walker, placed, walker.radius - under_center - step);
        manifold.flags &= select(~MANIFOLD_POINTS, NONE, under_center > 0.0);
    } else if cosine > UPRIGHT_COSINE && is_grounded {
        // A slope that is too steep must not be a way up.
        aim_manifold(&manifold, placed, normalize(sideways), placed.separation / length(sideways));
    } else if cosine < -walker.min_floor_cosine {
        atomicStore(&walker_states[walker.body].has_ceiling, 1u);
    }
    set_manifolds(slot, manifold);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if !has(shapes_flags(pair.a) | shapes_flags(pair.b), SHAPE_WALKER) || has(pair.link, PAIR_SENSOR) {
        return;
    }
    // The narrow phase has to look again in every tick, since its manifolds are overwritten, and it does not see a
    // lift.
    set_kept_pairs_slack(item, min(pair.slack, 0.0));
    for (var slot = first_live_manifold(pair); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
        // Of two walkers, the one on top may stand on the other.
        var is_first = has(shapes_flags(pair.a), SHAPE_WALKER);
        if is_first && has(shapes_flags(pair.b), SHAPE_WALKER) {
            let body = shapes_body(pair.a);
            is_first = dot(placed_manifold(manifolds_at(slot), body).normal, walker_of(body).up) >= 0.0;
        }
        if has(manifolds_flags(slot), MANIFOLD_POINTS) {
            rewrite(slot, walker_of(shapes_body(select(pair.b, pair.a, is_first))), select(pair.a, pair.b, is_first));
        }
    }
}
