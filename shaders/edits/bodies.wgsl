// One invocation per edit. The edits are sorted by body, and the first of each body applies them all in order.
#import common/counters
#import common/for_each
#import common/inertia
#import common/position
#import types/joint

#buffer read edits: array<Edit>
#buffer read new_dynamics: array<Dynamics>
#column read_write bodies: Body
#column read_write motions: Motion
#column read dynamics: Dynamics
#column write anchors: Anchor
#column read_write loads: Load
#column read_write listed_bodies: u32

struct Subject {
    body: Body,
    motion: Motion,
    dynamics: Dynamics,
    load: Load,
}

fn item_count() -> u32 {
    return arrayLength(&edits);
}

fn place(s: ptr<function, Subject>, edit: Edit) {
    (*s).body.cell = edit.cell;
    (*s).body.offset = edit.offset;
    (*s).body.flags = ((*s).body.flags | BODY_TELEPORTED) & ~(BODY_FROZEN | BODY_KNOWN_FROZEN);
}

// The body keeps its rigid motion, so a centre of mass that moves takes the velocity of its new place.
fn reweigh(s: ptr<function, Subject>, to: Dynamics) {
    let arm = rotate((*s).body.rotation, to.center);
    (*s).motion.linear += cross((*s).motion.angular, arm - (*s).body.arm);
    (*s).dynamics = to;
}

fn aim_at(s: ptr<function, Subject>, edit: Edit) {
    let body = (*s).body;
    let arm = rotate(edit.vector, (*s).dynamics.center);
    (*s).motion.linear = (from_origin(body, edit.cell, edit.offset) + arm - body.arm) / tick.dt;
    (*s).motion.angular = turn_of(compose(edit.vector, conjugate(body.rotation))) / tick.dt;
    (*s).body.flags |= BODY_AIMED;
}

// No cap holds a kinematic body, so one that would cross the world in a tick is stopped before it can push anything.
fn is_runaway(body: Body, motion: Motion) -> bool {
    let stride = max(largest(abs(motion.linear)) / tick.cell_size, largest(abs(motion.angular))) * tick.dt;
    return !is_finite(motion.linear) || !is_finite(motion.angular) || (has(body.flags, BODY_KINEMATIC) && stride > f32(MAX_CELL));
}

fn apply(s: ptr<function, Subject>, edit: Edit) {
    let kind = edit_kind(edit);
    if has((*s).body.flags, BODY_DEAD) && kind != EDIT_RESET {
        return;
    }
    if kind < EDIT_FIRST_QUIET {
        (*s).body.flags &= ~(BODY_READY_TO_SLEEP | BODY_SLEEP_REQUESTED);
        (*s).body.rest = 0.0;
    }
    let argument = edit.kind >> EDIT_KIND_BITS;
    let vector = edit.vector.xyz;
    let inertia = world_inertia((*s).body, (*s).dynamics);
    let lever = from_origin((*s).body, edit.cell, edit.offset) - (*s).body.arm;
    let moment = select(vec3(0.0), cross(lever, vector), argument == EDIT_AT_POINT);
    let axes = free_axes(argument) == vec3(0.0);

    if kind == EDIT_RESET {
        *s = Subject();
        place(s, edit);
        (*s).body.rotation = edit.vector;
        (*s).body.flags = argument;
    } else if kind == EDIT_TYPE {
        (*s).body.flags = ((*s).body.flags & ~(BODY_DYNAMIC | BODY_KINEMATIC | BODY_DISABLED | BODY_AIMED)) | argument;
    } else if kind == EDIT_DYNAMICS {
        reweigh(s, new_dynamics[argument]);
    } else if kind == EDIT_POSITION {
        place(s, edit);
    } else if kind == EDIT_ROTATION {
        (*s).body.rotation = edit.vector;
        (*s).body.flags |= BODY_TELEPORTED;
    } else if kind == EDIT_TRANSLATE {
        var body = (*s).body;
        body.flags |= select(BODY_FROZEN, BODY_TELEPORTED, displace(&body, vector));
        (*s).body = body;
    } else if kind == EDIT_VELOCITY {
        (*s).motion.linear = select((*s).motion.linear, vector, axes);
        (*s).body.flags &= ~BODY_AIMED;
    } else if kind == EDIT_SPIN {
        (*s).motion.angular = select((*s).motion.angular, vector, axes);
        (*s).body.flags &= ~BODY_AIMED;
    } else if kind == EDIT_TARGET {
        aim_at(s, edit);
    } else if kind == EDIT_IMPULSE {
        (*s).motion.linear += linear_response(inertia) * vector;
        (*s).motion.angular += angular_response(inertia) * moment;
    } else if kind == EDIT_ANGULAR_IMPULSE {
        (*s).motion.angular += angular_response(inertia) * vector;
    } else if kind == EDIT_FORCE {
        (*s).load.force += vector;
        (*s).load.torque += moment;
    } else if kind == EDIT_TORQUE {
        (*s).load.torque += vector;
    } else if kind == EDIT_CLEAR_LOAD {
        (*s).load = Load();
    } else if kind == EDIT_EXPIRE {
        (*s).body.flags |= BODY_EXPIRED;
    } else if kind == EDIT_SLEEP {
        (*s).body.flags |= argument * tick.may_sleep;
    } else if kind == EDIT_OPTIONS {
        (*s).body.flags = ((*s).body.flags & ~(BODY_HIDDEN | BODY_NEVER_SLEEPS | BODY_BULLET)) | argument;
    } else if kind == EDIT_ANCHOR {
        let inverse = conjugate((*s).body.rotation);
        set_anchors(argument, Anchor(rotate(inverse, lever + (*s).body.arm), vec3(0), compose(inverse, edit.vector)));
    }
    (*s).body.arm = rotate((*s).body.rotation, (*s).dynamics.center);
    if is_runaway((*s).body, (*s).motion) {
        (*s).body.flags |= BODY_FROZEN;
    }
    if has((*s).body.flags, BODY_FROZEN | BODY_READY_TO_SLEEP) || !has((*s).body.flags, BODY_DYNAMIC | BODY_KINEMATIC | BODY_DISABLED) {
        (*s).motion.linear = vec3(0.0);
        (*s).motion.angular = vec3(0.0);
    }
}

fn run(first: u32) {
    let slot = edits[first].body;
    if first > 0u && edits[first - 1u].body == slot {
        return;
    }
    var s = Subject(bodies_at(slot), motions_at(slot), dynamics_at(slot), loads_at(slot));
    if !has(s.body.flags, BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
    }
    var item = first;
    loop {
        apply(&s, edits[item]);
        item++;
        if item == item_count() || edits[item].body != slot {
            break;
        }
    }
    // The broad phase sweeps by these velocities, so they must already be ones that the body can have.
    if has(s.body.flags, BODY_DYNAMIC) {
        let speed = min(s.dynamics.max_speed, tick.max_speed);
        s.motion.linear = clamp_length(s.motion.linear * free_to_move(s.dynamics.locks), speed);
        s.motion.angular *= free_to_turn(s.dynamics.locks);
    }
    s.body.flags |= BODY_LISTED;
    set_bodies(slot, s.body);
    set_motions(slot, s.motion);
    set_loads(slot, s.load);
}
