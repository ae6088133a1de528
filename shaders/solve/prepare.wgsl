// One invocation per manifold that is to be solved. Turns the manifold, which is in its bodies' frames, into a row in
// world axes that stays fixed through the tick. `constraint/contact` describes the row's geometry.
//
// Reads the manifold and its two bodies. Writes the row, its impulses and its extras at the constraint's place in its
// bucket, and counts the manifolds that touch. Also tells `solve/store`, by a flag of the manifold, whether to look for
// a hit.
#import common/contact_spring
#import common/counters
#import common/for_each
#import common/inertia
#import common/position
#import constraint/buckets
#import constraint/row
#import solve/carrier

#column read constraints: Constraint
#column read bucket_rows: Bucket
#column read_write manifolds: Manifold
#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics
#column write rows: PackedRow
#column read_write impulses: Impulses
#column read_write extras: ContactExtras

// A load on a corner turns a body as well as moving it, and so compresses the spring up to this many times as far.
const CORNER_LEVERAGE: f32 = 4.0;
// A conveyor keeps a body awake if it runs faster than this fraction of the speed at which bodies may sleep.
const CONVEYOR_THRESHOLD: f32 = 1e-3;
// Two kernels may round a speed differently, by less than this fraction.
const SPEED_ROUNDING: f32 = 1e-4;

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

// The coordinates of the manifold's four points along a direction in the frame of body b.
fn points_along(manifold: Manifold, direction: vec3f) -> vec4f {
    return manifold.xs * direction.x + manifold.ys * direction.y + manifold.zs * direction.z;
}

// The distance along the normal from the contact to the nearer centre of mass that can roll.
fn rolling_radius(flags: u32, normal: vec3f, arm_a: vec3f, arm_b: vec3f) -> f32 {
    return min(
        select(FAR, abs(dot(arm_a, normal)), has(flags, MANIFOLD_A_DYNAMIC)),
        select(FAR, abs(dot(arm_b, normal)), has(flags, MANIFOLD_B_DYNAMIC)),
    );
}

// A kinematic body is awake only while it moves, however slowly.
fn is_moving_kinematic(flags: u32) -> bool {
    return has(flags, BODY_KINEMATIC) && !has(flags, BODY_ASLEEP | BODY_READY_TO_SLEEP);
}

// Whether the bodies were placed or pushed inside each other, and still overlap by more than their load would compress
// the spring: see `solve/overlap`. `body_flags` has the flags of both bodies.
fn is_embedded(manifold: Manifold, body_flags: u32, normal: vec3f, depth: f32) -> bool {
    let is_dynamic = vec2(has(manifold.flags, MANIFOLD_A_DYNAMIC), has(manifold.flags, MANIFOLD_B_DYNAMIC));
    let was_placed = all(is_dynamic) && has(body_flags, BODY_TELEPORTED);
    let was_pushed = (motions_pseudo_velocity(manifold.body_a) | motions_pseudo_velocity(manifold.body_b)) != 0u;
    let begins = (was_placed || was_pushed) && depth > EMBEDDED_DEPTH * tick.margin;
    let continues = has(manifold.flags, MANIFOLD_EMBEDDED) && depth > RELEASE_DEPTH * tick.margin;
    if (!begins && !continues) || (CONTACT_EXTRAS && is_sprung(manifold.rebound)) {
        return false;
    }
    let a = dynamics_at(manifold.body_a);
    let b = dynamics_at(manifold.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass) * vec2f(is_dynamic);
    let k = dot(normal * normal, mat2x3(free_to_move(a.locks), free_to_move(b.locks)) * inverse_masses);
    let spring = tick.softness;
    let compression = CORNER_LEVERAGE * sum4(manifold.normal_impulses) * k * spring.compliance / spring.bias_rate;
    // Bodies that cannot move along the normal have to be turned out of each other, which only the spring does.
    return k > 0.0 && depth > compression;
}

// Whether a manifold's spring is stiffer than an ordinary contact between its bodies would be.
fn is_spring_too_stiff(manifold: Manifold) -> bool {
    let is_dynamic = vec2(has(manifold.flags, MANIFOLD_A_DYNAMIC), has(manifold.flags, MANIFOLD_B_DYNAMIC));
    let inverse_masses = vec2(dynamics_at(manifold.body_a).inverse_mass, dynamics_at(manifold.body_b).inverse_mass);
    let squared_frequency = spring_of_rebound(manifold.rebound).stiffness * dot(inverse_masses, vec2f(is_dynamic));
    return squared_frequency * tick.softness.compliance * tick.substep > tick.softness.bias_rate;
}

// Returns the `RowFlags`. `contact` needs only its velocities, arms and frame.
fn row_flags(
    manifold: Manifold,
    a: Body,
    b: Body,
    contact: Contact,
    surface_velocity: vec2f,
    depth: f32,
    is_tip: bool,
) -> u32 {
    let dynamic_flags = select(0u, ROW_A_DYNAMIC, has(manifold.flags, MANIFOLD_A_DYNAMIC))
        | select(0u, ROW_B_DYNAMIC, has(manifold.flags, MANIFOLD_B_DYNAMIC));
    let is_conveyor = length(surface_velocity) > CONVEYOR_THRESHOLD * tick.sleep_speed;
    let is_driven = is_moving_kinematic(a.flags) || is_moving_kinematic(b.flags) || is_conveyor;
    var flags = dynamic_flags | select(0u, ROW_DRIVEN, is_driven);
    flags |= find_carrier(contact, dynamic_flags, manifold.friction, surface_velocity, is_tip, tick.dt);
    return flags | select(0u, ROW_EMBEDDED, is_embedded(manifold, a.flags | b.flags, contact.frame[2], depth));
}

// What a row calls its two bodies. A row of a group names a dynamic body by its place, and otherwise it is the slot.
fn body_names(manifold: Manifold, constraint: Constraint) -> vec2u {
    let is_dynamic = vec2(has(manifold.flags, MANIFOLD_A_DYNAMIC), has(manifold.flags, MANIFOLD_B_DYNAMIC));
    let is_member = is_dynamic & vec2(constraint.places != NONE);
    return select(vec2(manifold.body_a, manifold.body_b), unpacked_places(constraint.places), is_member);
}

// A body with no mass, which is enough to measure a contact's velocities with.
fn massless_body(slot: u32, arm: vec3f) -> ContactBody {
    return ContactBody(motions_linear(slot), motions_angular(slot), vec3(0.0), mat3x3f(), arm);
}

// No point of a contact closes faster than this, whatever caps its bodies' spins. `radius` is that of the patch.
fn closing_speed_bound(contact: Contact, radius: f32) -> f32 {
    let a = contact.a;
    let b = contact.b;
    let from_spins = length(a.angular) * (length(a.arm) + radius) + length(b.angular) * (length(b.arm) + radius);
    return dot(a.linear - b.linear, contact.frame[2]) + from_spins + SPEED_ROUNDING * (length(a.linear) + from_spins);
}

fn run(item: u32) {
    let constraint = constraints_at(item);
    let slot = constraint.slot;
    var manifold = manifolds_at(slot);
    if CONTACT_EXTRAS && is_sprung(manifold.rebound) && is_spring_too_stiff(manifold) {
        manifold.rebound = 0.0;
    }
    let a = bodies_at(manifold.body_a);
    let b = bodies_at(manifold.body_b);
    let normal = rotate(a.rotation, manifold.normal);
    // The frame has to be the one that the passes will unpack. Only the separations are taken along the exact normal.
    let row_normal = packed_row_normal(normal);
    let frame = frame_around(unpacked_row_normal(row_normal));
    let a_to_b = between(a, b);

    // These are the points in the contact's frame, measured from the origin of body b.
    let frame_in_b = rotation_matrix(conjugate(b.rotation)) * frame;
    let us = points_along(manifold, frame_in_b[0]);
    let vs = points_along(manifold, frame_in_b[1]);
    let heights = points_along(manifold, rotate(conjugate(b.rotation), normal)) - manifold.radius;
    let is_used = used_points(manifold.flags);
    let separations = select(vec4(NO_POINT), heights + (dot(a_to_b, normal) - manifold.height), is_used);
    let min_separation = least4(separations);
    if min_separation <= tick.slop {
        atomicAdd(&counters[TOUCHING], 1u);
    }

    // Friction acts at the middle of the points that can bear a load. A point's weight fades from one to zero between
    // one slop and two slops beyond the nearest point, or beyond zero separation if that point overlaps.
    let weights = saturate(2.0 - (separations - max(min_separation, 0.0)) / tick.slop);
    let middle = vec2(dot(weights, us), dot(weights, vs)) / sum4(weights);
    // The point is put together in the frame of b, which keeps the error of the packed normal out of the arms.
    let middle_in_b = vec3(dot(weights, manifold.xs), dot(weights, manifold.ys), dot(weights, manifold.zs));
    let b_to_middle = rotate(b.rotation, middle_in_b / sum4(weights)) - normal * manifold.radius;

    // The middle lies on b. If the shapes are still apart, the arm of a leads to where that point will land, so that
    // friction grips each body at its own surface.
    var approach = -normal * max(min_separation, 0.0);
    if manifold.time > 0.0 {
        approach = (motions_linear(manifold.body_b) - motions_linear(manifold.body_a)) * (manifold.time * tick.dt);
    }
    let arm_a = b_to_middle + a_to_b + approach - a.arm;
    let arm_b = b_to_middle - b.arm;

    var contact: Contact;
    contact.a = massless_body(manifold.body_a, arm_a);
    contact.b = massless_body(manifold.body_b, arm_b);
    contact.frame = frame;
    let surface_velocity = (rotate(a.rotation, manifold.surface_velocity) * frame).xy;
    let names = body_names(manifold, constraint);
    let is_tip = manifold.radius == 0.0 && sum4(weights) == 1.0;
    let tag = names.x | row_flags(manifold, a, b, contact, surface_velocity, -min_separation, is_tip);

    let index = bucket_rows_contacts(constraint.bucket).x + constraint.rank;
    let row_us = select(vec4(0.0), us - middle.x, is_used);
    let row_vs = select(vec4(0.0), vs - middle.y, is_used);
    let row = ContactRow(
        frame[2], manifold.friction,
        arm_a, tag,
        arm_b, names.y, has(manifold.flags, MANIFOLD_IN_ZONE),
        row_us, row_vs, separations,
    );
    set_rows(index, packed_row(row, row_normal));
    let friction_impulse = (manifold.friction_impulse * frame).xy;
    set_impulses(index, Impulses(manifold.normal_impulses, friction_impulse, manifold.twist_impulse, 0.0));
    if CONTACT_EXTRAS {
        let rolling_impulse = (manifold.rolling_impulse * frame).xy;
        let radius = rolling_radius(manifold.flags, normal, arm_a, arm_b);
        let rolling_lever = manifold.rolling_resistance * select(radius, 1.0, manifold.rolling_resistance < 0.0);
        let extra = ContactExtras(rolling_impulse, vec2(0.0), surface_velocity, rolling_lever, manifold.rebound);
        set_extras(index, extra);
    }

    // A spring takes many ticks to stop a body, and only the first of them is a hit.
    let is_sinking = CONTACT_EXTRAS && is_sprung(manifold.rebound) && sum4(manifold.normal_impulses) > 0.0;
    let may_hit = closing_speed_bound(contact, patch_radius(row)) >= manifold.hit_speed && !is_sinking;
    if may_hit != has(manifold.flags, MANIFOLD_MAY_HIT) {
        set_manifolds_flags(slot, manifold.flags ^ MANIFOLD_MAY_HIT);
    }
}
