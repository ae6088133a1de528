// One invocation per constraint. Writes its row and impulses in world axes, packed by colour.
#import constraint/buckets
#import common/counters
#import common/for_each
#import common/inertia
#import common/position
#import solve/carrier
#import types/contact

#column read constraints: u32
#column read bucket_starts: u32
#column read manifolds: Manifold
#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics
#column write rows: Row
#column read_write impulses: Impulses
#column read_write extras: Extras

// A load on a corner turns a body as well as moving it, and so presses the spring up to this many times as deep.
const CORNER_LEVERAGE: f32 = 4.0;

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn along(m: Manifold, direction: vec3f) -> vec4f {
    return m.xs * direction.x + m.ys * direction.y + m.zs * direction.z;
}

// The distance from the contact to the nearer centre of mass that can roll.
fn rolling_radius(flags: u32, normal: vec3f, arm_a: vec3f, arm_b: vec3f) -> f32 {
    return min(
        select(FAR, abs(dot(arm_a, normal)), has(flags, MANIFOLD_A_DYNAMIC)),
        select(FAR, abs(dot(arm_b, normal)), has(flags, MANIFOLD_B_DYNAMIC)),
    );
}

// A kinematic body is awake only while it moves, however slowly.
fn is_driver(flags: u32) -> bool {
    return has(flags, BODY_KINEMATIC) && !has(flags, BODY_ASLEEP | BODY_READY_TO_SLEEP);
}

// Whether the bodies were put or pushed into each other, and are still deeper than their load would press the spring.
fn is_embedded(m: Manifold, body_flags: u32, normal: vec3f, depth: f32) -> bool {
    let yields = vec2(has(m.flags, MANIFOLD_A_DYNAMIC), has(m.flags, MANIFOLD_B_DYNAMIC));
    let was_put = all(yields) && has(body_flags, BODY_TELEPORTED);
    let was_pushed = (motions_pseudo_velocity(m.body_a) | motions_pseudo_velocity(m.body_b)) != 0u;
    let begins = (was_put || was_pushed) && depth > EMBEDDED_DEPTH * tick.margin;
    let goes_on = has(m.flags, MANIFOLD_EMBEDDED) && depth > RELEASE_DEPTH * tick.margin;
    if !begins && !goes_on {
        return false;
    }
    let a = dynamics_at(m.body_a);
    let b = dynamics_at(m.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass) * vec2f(yields);
    let response = dot(normal * normal, mat2x3(free_to_move(a.locks), free_to_move(b.locks)) * inverse_masses);
    let compression = CORNER_LEVERAGE * sum4(m.normal_impulses) * response * tick.softness.compliance / tick.softness.bias_rate;
    // Bodies that cannot move along the normal have to be turned out of each other, which only the spring does.
    return response > 0.0 && depth > compression;
}

fn run(item: u32) {
    let m = manifolds_at(constraints_at(item));
    let a = bodies_at(m.body_a);
    let b = bodies_at(m.body_b);
    let normal = rotate(a.rotation, m.normal);
    let frame = frame_around(normal);
    let apart = between(a, b);

    // The points, in the contact's frame and from b's origin.
    let in_b = rotation_matrix(conjugate(b.rotation)) * frame;
    let us = along(m, in_b[0]);
    let vs = along(m, in_b[1]);
    let heights = along(m, in_b[2]) - m.radius;
    let used = used_points(m.flags);
    let separations = select(vec4(NO_POINT), heights + (dot(apart, normal) - m.height), used);
    let least = least4(separations);
    if least <= tick.slop {
        atomicAdd(&counters[TOUCHING], 1u);
    }

    // Friction acts at the middle of the points that can bear a load.
    let weights = saturate(2.0 - (separations - max(least, 0.0)) / tick.slop);
    let middle = vec3(dot(weights, us), dot(weights, vs), dot(weights, heights)) / sum4(weights);
    // A sphere that is still on its way has to be gripped at its own surface, and not at the other's.
    let center = frame * middle;
    var approach = -normal * max(least, 0.0);
    if m.time > 0.0 {
        approach = (motions_linear(m.body_b) - motions_linear(m.body_a)) * (m.time * tick.dt);
    }
    let arm_a = center + apart + approach - a.arm;
    let arm_b = center - b.arm;

    let surface_velocity = (rotate(a.rotation, m.surface_velocity) * frame).xy;
    let is_driven = is_driver(a.flags) || is_driver(b.flags) || length(surface_velocity) > 1e-3 * tick.sleep_speed;
    let yields = select(0u, ROW_A_DYNAMIC, has(m.flags, MANIFOLD_A_DYNAMIC)) | select(0u, ROW_B_DYNAMIC, has(m.flags, MANIFOLD_B_DYNAMIC));
    // This is enough of a contact to measure its speeds with.
    var c: Contact;
    c.a = Side(motions_linear(m.body_a), motions_angular(m.body_a), vec3(0.0), mat3x3f(), arm_a);
    c.b = Side(motions_linear(m.body_b), motions_angular(m.body_b), vec3(0.0), mat3x3f(), arm_b);
    c.frame = frame;
    var tag = m.body_a | yields | select(0u, ROW_DRIVEN, is_driven);
    tag |= find_carrier(c, yields, m.friction, surface_velocity, tick.dt);
    tag |= select(0u, ROW_EMBEDDED, is_embedded(m, a.flags | b.flags, normal, -least));

    let place = bucket_starts_at(bucket_of(m, m.color)) + m.rank;
    set_rows(place, Row(
        normal, m.friction,
        arm_a, tag,
        arm_b, m.body_b,
        select(vec4(0.0), us - middle.x, used),
        select(vec4(0.0), vs - middle.y, used),
        separations,
    ));
    set_impulses(place, Impulses(m.normal_impulses, (m.friction_impulse * frame).xy, m.twist_impulse, 0.0));
    if CONTACT_EXTRAS {
        let rolling_lever = m.rolling_resistance * rolling_radius(m.flags, normal, arm_a, arm_b);
        set_extras(place, Extras((m.rolling_impulse * frame).xy, vec2(0.0), surface_velocity, rolling_lever, m.restitution));
    }
}
