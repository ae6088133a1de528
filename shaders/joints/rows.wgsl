// What the passes over joints share. Each gives `apply`.
//
// Unlike a contact, a joint is looked at afresh in every substep: a chain under tension would otherwise
// whip. The warm start of the bodies repeats what it applied in the last substep, so it makes up the
// difference between that and what its impulses come to as it now stands.
#import joints/buckets
#import joints/equality_rows
#import joints/tension

#column read joint_axes: JointAxis
#column read_write pulls: Pull

struct Subject {
    slot: u32,
    // Body b stands in for the world as body a.
    bodies: vec2u,
    joint: Joint,
    frames: JointFrames,
    stance: Stance,
    lock: Lock,
    masses: Masses,
    // Of each body as it is, without any that the joint lends it.
    least_inertias: vec2f,
    stiffness: f32,
    // On the speed and the spin of body a, then of body b.
    caps: vec4f,
}

struct Progress {
    velocities: Sides,
    applied: Sides,
    // The impulses of the lock, apart from its reactions to those of the freedoms.
    held: Rows,
    is_recovering: bool,
}

fn is_pushing() -> bool {
    return launch.mode == PASS_PUSH;
}

fn pushed(p: Progress, masses: Masses, impulses: Sides, of_lock: Rows) -> Progress {
    return Progress(p.velocities + respond(masses, impulses), p.applied + impulses, p.held + of_lock, p.is_recovering);
}

// With all its impulses applied as it now stands.
fn caught_up(s: Subject, factors: Factors, p: Progress) -> Progress {
    var wanted = lock_impulses(s.lock, p.held);
    if JOINT_EXTRAS {
        var freedom = 0u;
        loop {
            let jacobian = coordinate_of(s.joint, s.frames, s.stance, freedom).jacobian;
            wanted += with_reaction(s.lock, factors, s.masses, jacobian) * sum4(joint_states_holds_at(s.slot, freedom));
            freedom++;
            if freedom >= s.joint.joint_axes {
                break;
            }
        }
    }
    return pushed(p, s.masses, wanted - p.applied, Rows());
}

fn run(item: u32) {
    let place = place_of(item);
    let row = joint_rows_at(place);
    let slot = row.tag & ROW_SLOT;
    // A plain ball and socket reads neither of these.
    let joint = joints_at(slot);
    let frames = joint_frames_at(slot);
    let a = inertia_or_none(row.body_a);
    let b = inertias_at(row.body_b);
    let known_a = select(row.body_a, row.body_b, row.body_a == NONE);
    let split = vec2(split_of(known_a, a.inverse_mass, b.inverse_mass), split_of(row.body_b, b.inverse_mass, a.inverse_mass));
    let masses = Masses(linear_response(a) * split.x, angular_response(a) * split.x, linear_response(b) * split.y, angular_response(b) * split.y);
    let stance = stance_of(joint.kind, row, frames, displacement_or_none(row.body_a), displacement_of(row.body_b));
    let pull = pulls_at(place);
    let caps = vec4(pull.max_speed_a, frames.max_spin_a, pull.max_speed_b, frames.max_spin_b);
    let stiffness = stiffness_of(vec2(a.inverse_mass, b.inverse_mass), split);
    let s = Subject(slot, vec2(known_a, row.body_b), joint, frames, stance, lock_of(stance), masses, least_inertias(masses), stiffness, caps);

    let before_a = velocity_or_none(row.body_a);
    let before_b = velocity_of(row.body_b);
    var p = Progress(
        Sides(before_a.linear, before_a.angular, before_b.linear, before_b.angular),
        Sides(-pull.linear, pull.moment_a, pull.linear, pull.moment_b),
        Rows(pull.linear, vec3(0.0)),
        pull.is_recovering == 1u,
    );
    if JOINT_EXTRAS {
        p.applied[0] = joint_states_applied(slot)[0];
        p.applied[2] = joint_states_applied(slot)[1];
        p.held[1] = joint_states_angular(slot);
    }
    p = apply(s, p);

    let v = p.velocities;
    if !is_finite(v[0] + v[1] + v[2] + v[3]) {
        p = Progress();
        if JOINT_EXTRAS {
            set_joint_states_holds(slot, array<vec4f, JOINT_AXES>());
        }
    } else {
        if has(row.tag, ROW_A_DYNAMIC) {
            commit(row.body_a, before_a, Twist(v[0], v[1]), split.x);
        }
        if has(row.tag, ROW_B_DYNAMIC) {
            commit(row.body_b, before_b, Twist(v[2], v[3]), split.y);
        }
    }
    set_pulls(place, Pull(p.held[0], u32(p.is_recovering), p.applied[1], pull.max_speed_a, p.applied[3], pull.max_speed_b));
    if JOINT_EXTRAS {
        set_joint_states_applied(slot, mat2x3(p.applied[0], p.applied[2]));
        set_joint_states_angular(slot, p.held[1]);
    }
}
