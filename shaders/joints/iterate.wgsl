// The two passes of a substep, as for contacts. A joint's lock is solved first. Each freedom is then solved
// along with the lock's reaction to it, so that it feels the mass that it really has to move.
#import joints/rows
#import joints/springs

fn is_pushing() -> bool {
    return launch.mode == PASS_PUSH;
}

// What is rigid relaxes in the second pass. A real spring keeps its impulse.
fn solve_lock(s: Subject, factors: Factors, p: Progress) -> Progress {
    let is_soft = EXTRAS & (s.joint.frequency > 0.0);
    var spring = holding_spring(s.stiffness);
    if is_soft {
        spring = scaled_spring(tuned_spring(s.joint.frequency, s.joint.damping_ratio), 1.0 / s.stiffness);
    }
    let softness = 1.0 / (1.0 + spring.damping);
    let weights = select(vec3(0.0, f32(!is_soft), 0.0), vec3(spring.stiffness, spring.damping, 1.0) * softness, is_pushing());
    var change = (impulses_for(factors, s.lock.errors * weights.x + lock_rates(s.lock, p.velocities) * weights.y) + p.held * weights.z) * -1.0;
    if EXTRAS {
        change[0] = clamp_length(p.held[0] + change[0], s.joint.max_force * tick.substep) - p.held[0];
    }
    return pushed(p, s.masses, lock_impulses(s.lock, change), change);
}

// `gap` is to the limit and `speed` away from it. A limit that is still ahead lets the gap close, and no more.
fn limit_step(held: f32, gap: f32, speed: f32, response: f32, stiffness: f32, is_fixed: bool) -> f32 {
    let is_ahead = gap > 0.0 && !is_fixed;
    let rigid = -(speed + select(0.0, gap / tick.substep, is_ahead)) / response;
    let soft = spring_step(scaled_spring(holding_spring(stiffness), 1.0 / response), held, gap, speed, response);
    return max(select(rigid, soft, is_pushing() & !is_ahead), select(-held, -FAR, is_fixed));
}

// The change to a drive's impulse, which is to stay within `most`.
fn drive_step(f: Freedom, held: f32, error: f32, integral: f32, wanted: f32, speed: f32, response: f32, most: f32) -> f32 {
    let servo = spring_of(f.gains.x, f.gains.z, f.gains.x * response);
    let of_servo = f32(is_pushing()) * spring_step(servo, held + tick.substep * f.gains.y * integral, error, speed, response);
    let step = select(of_servo, (wanted - speed) / response, has(f.flags, FREEDOM_MOTOR));
    let bound = most * f32(has(f.flags, FREEDOM_MOTOR | FREEDOM_SERVO));
    return clamp(held + step, -bound, select(bound, 0.0, has(f.flags, FREEDOM_PULLS))) - held;
}

fn solve_freedom(s: Subject, factors: Factors, p: Progress, freedom: u32, spent: ptr<function, f32>) -> Progress {
    let f = freedoms_at(3u * s.slot + min(freedom, 2u));
    let c = coordinate_of(s.joint, s.frames, s.stance, freedom);
    let alone = respond(s.masses, c.jacobian);
    let reaction = impulses_for(factors, lock_rates(s.lock, alone)) * -1.0;
    let unit = c.jacobian + lock_impulses(s.lock, reaction);
    let response = work(c.jacobian, respond(s.masses, unit));
    if f.flags == 0u || response <= max(1e-6 * work(c.jacobian, alone) + leak_of(s.masses, c.jacobian), TINY) {
        return p;
    }

    let held = joint_states[s.slot].holds[freedom];
    let wanted = target_of(s.joint.kind, s.frames, freedom);
    var speed = work(c.jacobian, p.velocities);
    var change = vec4(0.0);
    if has(f.flags, FREEDOM_SPRUNG) & is_pushing() {
        let spring = scaled_spring(tuned_spring(f.frequency, f.damping_ratio), 1.0 / (response * s.stiffness));
        change.x = spring_step(spring, held.x, c.value - f.rest, speed, response);
        speed += response * change.x;
    }

    // The three that turn a spherical joint share one cap.
    let cap = f.max_force * tick.substep;
    let most = select(cap, sqrt(max(cap * cap - (*spent - held.y * held.y), 0.0)), s.joint.kind == JOINT_SPHERICAL);
    change.y = drive_step(f, held.y, c.value - wanted, joint_states[s.slot].integrals[freedom], wanted, speed, response, most);
    *spent += change.y * (2.0 * held.y + change.y);
    speed += response * change.y;

    if has(f.flags, FREEDOM_LIMITED) {
        let is_fixed = f.lower == f.upper;
        change.z = limit_step(held.z, c.value - f.lower, speed, response, s.stiffness, is_fixed);
        speed += response * change.z;
        change.w = -limit_step(-held.w, f.upper - c.value, -speed, response, s.stiffness, false) * f32(!is_fixed);
    }
    joint_states[s.slot].holds[freedom] = held + change;
    return pushed(p, s.masses, unit * sum4(change), reaction * sum4(change));
}

fn apply(s: Subject, start: Progress) -> Progress {
    var p = start;
    if is_pushing() & (s.slot != ROW_SLOT) {
        p = caught_up(s, p);
    }
    let factors = factors_of(s.lock, s.masses);
    p = solve_lock(s, factors, p);
    if EXTRAS {
        var spent = 0.0;
        if s.joint.freedoms == FREEDOMS {
            spent = length_squared(vec3(joint_states[s.slot].holds[2].y, joint_states[s.slot].holds[3].y, joint_states[s.slot].holds[4].y));
        }
        // Backward, so that a spherical joint's limits come after its drive.
        var freedom = max(s.joint.freedoms, 1u);
        loop {
            freedom--;
            p = solve_freedom(s, factors, p, freedom, &spent);
            if freedom == 0u {
                break;
            }
        }
    }
    if EXTRAS & !is_pushing() & is_finite(p.applied[2] + p.applied[3]) {
        joint_states[s.slot].force += p.applied[2];
        joint_states[s.slot].torque += p.applied[3] - cross(s.stance.lever_b, p.applied[2]);
    }
    return p;
}
