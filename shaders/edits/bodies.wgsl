// One invocation per edit. The edits are sorted by body, and the invocation of each body's first edit applies all of
// that body's edits in order. The other invocations do nothing.
//
// Reads the edits and the body's dynamics. Reads and writes the body, its motion and its load (the tick's force and
// torque), and adds the body to the active list. An EDIT_ANCHOR also writes a joint's anchor, converted into the body's
// frame. The dynamics are in a texture, which a kernel cannot both read and write, so `edits/dynamics` stores new ones
// afterwards.
#import common/counters
#import common/for_each
#import common/inertia
#import common/own_mass
#import common/position
#import types/fracture
#import types/joint

#buffer read edits: array<Edit>
#buffer read new_dynamics: array<Dynamics>
#column read_write bodies: Body
#column read_write motions: Motion
#column read dynamics: Dynamics
#column read pieces: Piece
#column write anchors: Anchor
#column read_write loads: Load
#column read_write listed_bodies: u32

// The flags that an EDIT_TYPE replaces, and those that an EDIT_OPTIONS replaces.
const TYPE_FLAGS: u32 = BODY_DYNAMIC | BODY_KINEMATIC | BODY_DISABLED | BODY_HAS_TARGET | BODY_STUCK;
const OPTION_FLAGS: u32 = BODY_HIDDEN | BODY_NEVER_SLEEPS | BODY_BULLET;

// A working copy of all that edits can change about a body.
struct EditedBody {
    body: Body,
    motion: Motion,
    dynamics: Dynamics,
    load: Load,
}

fn item_count() -> u32 {
    return arrayLength(&edits);
}

// Sets the body's position. This also lets a frozen body move again: see `BodyFlags::FROZEN`. A projectile that is
// stuck comes free, and can strike once more.
fn teleport(edited: ptr<function, EditedBody>, edit: Edit) {
    if has((*edited).body.flags, BODY_STUCK) {
        (*edited).body.flags ^= BODY_STUCK | BODY_DYNAMIC;
    }
    (*edited).body.cell = edit.cell;
    (*edited).body.offset = edit.offset;
    (*edited).body.flags = ((*edited).body.flags | BODY_TELEPORTED) & ~(BODY_FROZEN | BODY_KNOWN_FROZEN);
}

// The body keeps its rigid motion, so a centre of mass that moves takes the velocity of its new place.
fn replace_dynamics(edited: ptr<function, EditedBody>, replacement: Dynamics) {
    let arm = rotate((*edited).body.rotation, replacement.center);
    (*edited).motion.linear += cross((*edited).motion.angular, arm - (*edited).body.arm);
    (*edited).dynamics = replacement;
}

// Gives the body the velocity that takes it to the edit's pose in one tick.
fn aim_at_target(edited: ptr<function, EditedBody>, edit: Edit) {
    let body = (*edited).body;
    let target_rotation = edit.vector;
    let target_arm = rotate(target_rotation, (*edited).dynamics.center);
    (*edited).motion.linear = (from_origin(body, edit.cell, edit.offset) + target_arm - body.arm) / tick.dt;
    (*edited).motion.angular = turn_of(compose(target_rotation, conjugate(body.rotation))) / tick.dt;
    (*edited).body.flags |= BODY_HAS_TARGET;
}

// Whether a body has to be frozen because its velocity is not finite or is absurd. A kinematic body has no speed cap,
// so one that would move more than MAX_CELL cells in a tick, or turn as many radians, is stopped before it can push
// anything.
fn is_runaway(body: Body, motion: Motion) -> bool {
    let cells_or_radians = max(largest(abs(motion.linear)) / tick.cell_size, largest(abs(motion.angular))) * tick.dt;
    let crosses_world = has(body.flags, BODY_KINEMATIC) && cells_or_radians > f32(MAX_CELL);
    return !is_finite(motion.linear) || !is_finite(motion.angular) || crosses_world;
}

// Restores what has to hold after any edit. The arm matches the rotation, a runaway body is frozen, and a body that is
// static, frozen or ready to sleep has no velocity. Being disabled does not clear a body's velocity.
fn restore_invariants(edited: ptr<function, EditedBody>) {
    (*edited).body.arm = rotate((*edited).body.rotation, (*edited).dynamics.center);
    if is_runaway((*edited).body, (*edited).motion) {
        (*edited).body.flags |= BODY_FROZEN;
    }
    let flags = (*edited).body.flags;
    let is_static = !has(flags, BODY_DYNAMIC | BODY_KINEMATIC | BODY_DISABLED);
    if has(flags, BODY_FROZEN | BODY_READY_TO_SLEEP) || is_static {
        (*edited).motion.linear = vec3(0.0);
        (*edited).motion.angular = vec3(0.0);
    }
}

// A piece that is carried has no motion of its own. What pushes it is kept as its load, for `fracture/forward`.
fn edit_carried_piece(edited: ptr<function, EditedBody>, edit: Edit) {
    let kind = edit_kind(edit);
    let argument = edit.kind >> EDIT_KIND_BITS;
    if kind == EDIT_IMPULSE || kind == EDIT_FORCE {
        (*edited).load.force += edit.vector.xyz / select(1.0, tick.dt, kind == EDIT_IMPULSE);
    } else if kind == EDIT_ANGULAR_IMPULSE || kind == EDIT_TORQUE {
        (*edited).load.torque += edit.vector.xyz / select(1.0, tick.dt, kind == EDIT_ANGULAR_IMPULSE);
    } else if kind == EDIT_CLEAR_LOAD {
        (*edited).load = Load();
    } else if kind == EDIT_EXPIRE {
        (*edited).body.flags |= BODY_EXPIRED;
    } else if kind == EDIT_TYPE {
        (*edited).body.flags = ((*edited).body.flags & ~BODY_DISABLED) | (argument & BODY_DISABLED);
    } else if kind == EDIT_OPTIONS {
        (*edited).body.flags = ((*edited).body.flags & ~OPTION_FLAGS) | argument;
    }
}

// Whether `edits/piece_pushes` applies the edit.
fn is_aimed_at_piece(body: Body, edit: Edit) -> bool {
    let is_push = edit_kind(edit) == EDIT_IMPULSE || edit_kind(edit) == EDIT_FORCE;
    return is_push && (edit.kind >> EDIT_KIND_BITS) == EDIT_AT_POINT && has(body.flags, BODY_WHOLE | BODY_PIECE);
}

// The host gives a body's velocity at the centre of mass that it knows of. Returns that of the true one, which is
// elsewhere if the body carries a fragment.
fn at_true_center(slot: u32, body: Body, velocity: vec3f, spin: vec3f) -> vec3f {
    if !has(body.flags, BODY_OWN_MASS) {
        return velocity;
    }
    return velocity + cross(spin, body.arm - rotate(body.rotation, pieces_position(slot)));
}

fn apply_edit(edited: ptr<function, EditedBody>, edit: Edit) {
    let kind = edit_kind(edit);
    if has((*edited).body.flags, BODY_DEAD) && kind != EDIT_RESET {
        return;
    }
    if has((*edited).body.flags, BODY_CARRIED) && kind != EDIT_RESET {
        edit_carried_piece(edited, edit);
        return;
    }
    if edit_wakes_body(kind) {
        (*edited).body.flags &= ~(BODY_READY_TO_SLEEP | BODY_SLEEP_REQUESTED);
        (*edited).body.rest_time = 0.0;
    }

    // Each kind of edit uses only some of these.
    let argument = edit.kind >> EDIT_KIND_BITS;
    let vector = edit.vector.xyz;
    if is_aimed_at_piece((*edited).body, edit) {
        return;
    }
    let inertia = world_inertia((*edited).body, (*edited).dynamics);
    let lever = from_origin((*edited).body, edit.cell, edit.offset) - (*edited).body.arm;
    let moment = select(vec3(0.0), cross(lever, vector), argument == EDIT_AT_POINT);
    // An edit of a velocity has a bit for each axis that it sets, with x lowest.
    let sets_axis = ((vec3(argument) >> vec3(0u, 1u, 2u)) & vec3(1u)) == vec3(1u);

    if kind == EDIT_RESET {
        *edited = EditedBody();
        teleport(edited, edit);
        (*edited).body.rotation = edit.vector;
        (*edited).body.flags = argument;
    } else if kind == EDIT_TYPE {
        (*edited).body.flags = ((*edited).body.flags & ~TYPE_FLAGS) | argument;
    } else if kind == EDIT_DYNAMICS {
        replace_dynamics(edited, with_own_mass(new_dynamics[argument], edit.body, (*edited).body.flags));
    } else if kind == EDIT_POSITION {
        teleport(edited, edit);
    } else if kind == EDIT_ROTATION {
        (*edited).body.rotation = edit.vector;
        (*edited).body.flags |= BODY_TELEPORTED;
    } else if kind == EDIT_TRANSLATE {
        var body = (*edited).body;
        let is_in_world = displace(&body, vector);
        body.flags |= select(BODY_FROZEN, BODY_TELEPORTED, is_in_world);
        (*edited).body = body;
    } else if kind == EDIT_VELOCITY {
        let velocity = at_true_center(edit.body, (*edited).body, vector, (*edited).motion.angular);
        (*edited).motion.linear = select((*edited).motion.linear, velocity, sets_axis);
        (*edited).body.flags &= ~BODY_HAS_TARGET;
    } else if kind == EDIT_ADD_VELOCITY {
        (*edited).motion.linear += vector;
        (*edited).body.flags &= ~BODY_HAS_TARGET;
    } else if kind == EDIT_SPIN || kind == EDIT_ADD_ANGULAR_VELOCITY {
        let motion = (*edited).motion;
        let spin = select(motion.angular + vector, select(motion.angular, vector, sets_axis), kind == EDIT_SPIN);
        (*edited).motion.linear = at_true_center(edit.body, (*edited).body, motion.linear, spin - motion.angular);
        (*edited).motion.angular = spin;
        (*edited).body.flags &= ~BODY_HAS_TARGET;
    } else if kind == EDIT_TARGET {
        aim_at_target(edited, edit);
    } else if kind == EDIT_IMPULSE {
        (*edited).motion.linear += linear_response(inertia) * vector;
        (*edited).motion.angular += angular_response(inertia) * moment;
    } else if kind == EDIT_ANGULAR_IMPULSE {
        (*edited).motion.angular += angular_response(inertia) * vector;
    } else if kind == EDIT_FORCE {
        (*edited).load.force += vector;
        (*edited).load.torque += moment;
    } else if kind == EDIT_TORQUE {
        (*edited).load.torque += vector;
    } else if kind == EDIT_CLEAR_LOAD {
        (*edited).load = Load();
    } else if kind == EDIT_EXPIRE {
        (*edited).body.flags |= BODY_EXPIRED;
    } else if kind == EDIT_SLEEP {
        (*edited).body.flags |= select(0u, argument, tick.may_sleep == 1u);
    } else if kind == EDIT_OPTIONS {
        (*edited).body.flags = ((*edited).body.flags & ~OPTION_FLAGS) | argument;
    } else if kind == EDIT_ANCHOR {
        let into_body = conjugate((*edited).body.rotation);
        let point = rotate(into_body, lever + (*edited).body.arm);
        set_anchors(argument, Anchor(point, vec3(0), compose(into_body, edit.vector)));
    }
    restore_invariants(edited);
}

fn run(first: u32) {
    let slot = edits[first].body;
    if first > 0u && edits[first - 1u].body == slot {
        return;
    }
    var edited = EditedBody(bodies_at(slot), motions_at(slot), dynamics_at(slot), loads_at(slot));
    if !has(edited.body.flags, BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
    }
    var item = first;
    loop {
        apply_edit(&edited, edits[item]);
        item++;
        if item == item_count() || edits[item].body != slot {
            break;
        }
    }
    // The broad phase extends its boxes by these velocities, so they must already respect the body's locks and its cap
    // on linear speed.
    if has(edited.body.flags, BODY_DYNAMIC) {
        let max_speed = min(edited.dynamics.max_speed, tick.max_speed);
        edited.motion.linear = clamp_length(edited.motion.linear * free_to_move(edited.dynamics.locks), max_speed);
        edited.motion.angular *= free_to_turn(edited.dynamics.locks);
    }
    edited.body.flags |= BODY_LISTED;
    set_bodies(slot, edited.body);
    set_motions(slot, edited.motion);
    set_loads(slot, edited.load);
}
