// The functions of `constraint/bodies`, for a kernel that keeps a group's bodies in workgroup memory.
//
// The dynamic bodies of a group's constraints are its *members*, and the handle of one is its place in the group, under
// MEMBER. Any other body cannot be pushed, so many groups can share it. Its handle is its slot, and it is read from its
// columns. Only a member can be stored to.
#import constraint/bodies
#import types/layout

// A kernel that takes its members through the whole tick also has to keep their rotations, and so has fewer places.
const PLACES: u32 = u32(WHOLE_TICK) * ISLAND_CAPACITY + u32(!WHOLE_TICK) * TILE_CAPACITY;
const ROTATIONS: u32 = u32(WHOLE_TICK) * ISLAND_CAPACITY + u32(!WHOLE_TICK);

// All that a pass reads of a body, as one record.
struct MemberBody {
    motion: Motion,
    inertia: Inertia,
}

// A place that no body has holds NONE.
var<workgroup> member_slots: array<u32, PLACES>;
var<workgroup> member_bodies: array<MemberBody, PLACES>;
var<workgroup> member_rotations: array<vec4f, ROTATIONS>;

fn is_member(body: u32) -> bool {
    return has(body, MEMBER);
}

fn place_of(member: u32) -> u32 {
    return member & ~MEMBER;
}

fn handle_in_row(name: u32, is_dynamic: bool) -> u32 {
    return select(name, name | MEMBER, is_dynamic);
}

fn slot_of(body: u32) -> u32 {
    if is_member(body) {
        return member_slots[place_of(body)];
    }
    return body;
}

fn inertia_of(body: u32) -> Inertia {
    if is_member(body) {
        return member_bodies[place_of(body)].inertia;
    }
    return Inertia();
}

fn velocity_of(body: u32) -> Twist {
    if is_member(body) {
        let motion = &member_bodies[place_of(body)].motion;
        return Twist((*motion).linear, (*motion).angular);
    }
    return Twist(motions_linear(body), motions_angular(body));
}

// The columns do not follow the substeps of a kernel that takes the whole tick. But a body that cannot be pushed keeps
// its velocity, which therefore says how far it has come.
fn coasted(slot: u32) -> Travel {
    let time = f32(substeps_moved) * tick.substep;
    return Travel(motions_linear(slot) * time, motions_angular(slot) * time, 0u);
}

fn travel_of(body: u32) -> Travel {
    if is_member(body) {
        let motion = &member_bodies[place_of(body)].motion;
        return Travel((*motion).delta_position, (*motion).delta_angle, (*motion).pseudo_velocity);
    }
    if WHOLE_TICK {
        return coasted(body);
    }
    return travel_in_column(body);
}

// Only a member has a speed limit.
fn speed_limit_of(member: u32) -> f32 {
    return member_bodies[place_of(member)].motion.speed_limit;
}

// This needs WHOLE_TICK.
fn delta_rotation_of(body: u32) -> vec4f {
    if is_member(body) {
        return member_rotations[place_of(body)];
    }
    return rotation_by(coasted(body).angular) - IDENTITY;
}

fn store_velocity(member: u32, velocity: Twist) {
    member_bodies[place_of(member)].motion.linear = velocity.linear;
    member_bodies[place_of(member)].motion.angular = velocity.angular;
}

fn store_pseudo_velocity(member: u32, packed: u32) {
    member_bodies[place_of(member)].motion.pseudo_velocity = packed;
}

fn store_speed_limit(member: u32, limit: f32) {
    member_bodies[place_of(member)].motion.speed_limit = limit;
}

// This needs WHOLE_TICK.
fn store_displacement(member: u32, displacement: Displacement) {
    member_bodies[place_of(member)].motion.delta_position = displacement.delta_position;
    member_bodies[place_of(member)].motion.delta_angle = displacement.delta_angle;
    member_rotations[place_of(member)] = displacement.change;
}
