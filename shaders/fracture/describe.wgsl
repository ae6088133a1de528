// One invocation per active pair, if any carrier is being tested. Lists what each of the pair's manifolds did to such a
// carrier in this tick.
//
// Reads the pair, its shapes and manifolds, their rows and impulses, and the bodies' velocities. Writes `blows`, and
// the carriers' verdicts and speeds at stake.
#import common/counters
#import common/for_counted
#import constraint/row
#import fracture/verdict
#import geometry/fracture
#import types/scratch

#column read kept_pairs: Pair
#column read manifolds: Manifold
#column read rows: PackedRow
#column read impulses: Impulses
#column read extras: ContactExtras
#column read motions: Motion
#column read start_states: StartState
#column read shapes: Shape
#column write blows: Blow

fn item_count() -> u32 {
    return count(ALL_TESTED_PAIRS);
}

fn test_of(body: u32) -> u32 {
    return select(NONE, piece_loads[body].test, has(verdict_of(body), VERDICT_TESTED));
}

// How much slower along `direction` a point of a body is than it was when the tick began.
fn lost_speed(body: u32, is_dynamic: bool, arm: vec3f, direction: vec3f) -> f32 {
    let start = start_states_at(body);
    let lost = start.linear - motions_linear(body) + cross(start.angular - motions_angular(body), arm);
    return f32(is_dynamic) * clamp(dot(lost, direction), 0.0, MAX_LOST_SPEED);
}

// Only the last substep's impulses are known for each point. If it had none, the nearest points share the load.
fn shares_of(row: ContactRow, last_impulses: vec4f) -> vec4f {
    let nearest = vec4f(row.separations <= vec4(least4(row.separations) + tick.slop));
    let weights = select(nearest, last_impulses, sum4(last_impulses) > TINY);
    return weights / sum4(weights);
}

fn blow_of(pair: Pair, slot: u32, tests: vec2u) -> Blow {
    let index = manifolds_row(slot);
    let flags = manifolds_flags(slot);
    let row = unpacked_row(rows_at(index));
    let frame = frame_around(row.normal);
    let solved = impulses_at(index);
    let bodies = vec2(manifolds_body_a(slot), manifolds_body_b(slot));
    let pair_shapes = select(vec2(pair.a, pair.b), vec2(pair.b, pair.a), has(flags, MANIFOLD_FLIPPED));
    let is_used = row.separations < vec4(NO_POINT);
    let us = select(vec4(row.us.x), row.us, is_used);
    let vs = select(vec4(row.vs.x), row.vs, is_used);
    let impulse = frame * vec3(extras_friction_total(index), solved.total);
    let direction = direction_or(impulse, row.normal);
    return Blow(
        row.arm_a.x + us * frame[0].x + vs * frame[1].x,
        row.arm_a.y + us * frame[0].y + vs * frame[1].y,
        row.arm_a.z + us * frame[0].z + vs * frame[1].z,
        shares_of(row, solved.normal),
        impulse,
        index,
        row.arm_b - row.arm_a,
        bodies,
        tests,
        vec2(piece_of_shape(shapes_flags(pair_shapes.x)), piece_of_shape(shapes_flags(pair_shapes.y))),
        vec2(
            lost_speed(bodies.x, has(flags, MANIFOLD_A_DYNAMIC), row.arm_a, direction),
            lost_speed(bodies.y, has(flags, MANIFOLD_B_DYNAMIC), row.arm_b, -direction),
        ),
    );
}

// The velocity of a point of a body as the tick began.
fn start_velocity(body: u32, is_dynamic: bool, arm: vec3f) -> vec3f {
    let start = start_states_at(body);
    let moving = motions_linear(body) + cross(motions_angular(body), arm);
    return select(moving, start.linear + cross(start.angular, arm), is_dynamic);
}

// A light body may pass a blow on without having moved, so what the carrier has gained counts too.
fn note_speeds_at_stake(blow: Blow, flags: u32) {
    let is_dynamic = vec2(has(flags, MANIFOLD_A_DYNAMIC), has(flags, MANIFOLD_B_DYNAMIC));
    let arm = vec3(blow.xs.x, blow.ys.x, blow.zs.x);
    let closing = distance(
        start_velocity(blow.bodies.x, is_dynamic.x, arm),
        start_velocity(blow.bodies.y, is_dynamic.y, arm + blow.to_b),
    );
    for (var side = 0u; side < 2u; side++) {
        let body = blow.bodies[side];
        if blow.tests[side] != NONE {
            let gained = distance(start_velocity(body, is_dynamic[side], vec3(0.0)), motions_linear(body));
            atomicMax(&piece_loads[body].speed_at_stake, bitcast<u32>(max(closing, gained)));
            add_verdict(body, select(VERDICT_TIED, 0u, all(is_dynamic)));
        }
    }
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    for (var slot = manifold_of(pair.link); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
        let tests = vec2(test_of(manifolds_body_a(slot)), test_of(manifolds_body_b(slot)));
        if has(manifolds_flags(slot), MANIFOLD_PUSHED) && any(tests != vec2(NONE)) {
            let blow = blow_of(pair, slot, tests);
            set_blows(take_place(BLOWS), blow);
            note_speeds_at_stake(blow, manifolds_flags(slot));
        }
    }
}
