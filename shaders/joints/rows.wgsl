// What the passes over joints share. Each gives `apply`.
//
// Unlike a contact, a joint is looked at afresh in every substep: a chain under tension would otherwise
// whip. The warm start of the bodies repeats what it applied in the last substep, so it makes up the
// difference between that and what its impulses come to as it now stands.
#import joints/lanes
#import joints/lock

#sheet freedoms: Freedom
var<storage, read_write> pulls: array<Pull>;

struct Subject {
    slot: u32,
    joint: Joint,
    frames: JointFrames,
    stance: Stance,
    lock: Lock,
    masses: Masses,
    stiffness: f32,
}

struct Progress {
    velocities: Sides,
    applied: Sides,
    // The impulses of the lock.
    held: Rows,
}

fn pushed(p: Progress, masses: Masses, impulses: Sides, of_lock: Rows) -> Progress {
    return Progress(p.velocities + respond(masses, impulses), p.applied + impulses, p.held + of_lock);
}

// With all its impulses applied as it now stands.
fn caught_up(s: Subject, p: Progress) -> Progress {
    var wanted = lock_impulses(s.lock, p.held);
    if EXTRAS {
        var freedom = 0u;
        loop {
            wanted += coordinate_of(s.joint, s.frames, s.stance, freedom).jacobian * sum4(joint_states[s.slot].holds[freedom]);
            freedom++;
            if freedom >= s.joint.freedoms {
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
    let s = Subject(slot, joint, frames, stance, lock_of(stance), masses, stiffness_of(vec2(a.inverse_mass, b.inverse_mass), split));

    let before_a = velocity_or_none(row.body_a);
    let before_b = velocity_of(row.body_b);
    let pull = pulls[place];
    var p = Progress(
        Sides(before_a.linear, before_a.angular, before_b.linear, before_b.angular),
        Sides(-pull.linear, pull.moment_a, pull.linear, pull.moment_b),
        Rows(pull.linear, vec3(0.0)),
    );
    if EXTRAS {
        p.applied[0] = joint_states[slot].applied[0];
        p.applied[2] = joint_states[slot].applied[1];
        p.held[1] = joint_states[slot].angular;
    }
    p = apply(s, p);

    let v = p.velocities;
    if !is_finite(v[0] + v[1] + v[2] + v[3]) {
        p = Progress();
        if EXTRAS {
            joint_states[slot].holds = array<vec4f, FREEDOMS>();
        }
    } else {
        if has(row.tag, ROW_A_DYNAMIC) {
            commit(row.body_a, before_a, Twist(v[0], v[1]), split.x);
        }
        if has(row.tag, ROW_B_DYNAMIC) {
            commit(row.body_b, before_b, Twist(v[2], v[3]), split.y);
        }
    }
    pulls[place] = Pull(p.held[0], p.applied[1], p.applied[3]);
    if EXTRAS {
        joint_states[slot].applied = mat2x3(p.applied[0], p.applied[2]);
        joint_states[slot].angular = p.held[1];
    }
}
