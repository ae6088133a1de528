// One invocation per listed body. Moves it to where the solver took it, reports it, and keeps it listed if it is awake.
#import common/counters
#import common/for_each
#import common/speed
#import common/position
#import common/rest
#import common/state
#import types/scratch

var<storage> listed_bodies: array<u32>;
#sheet dynamics: Dynamics
#sheet outsets: Outset
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> claims: array<Claims>;
var<storage, read_write> kept_bodies: array<u32>;
var<storage, read_write> body_reports: array<BodyReport>;

// In radians a tick.
const FAR_TURN: f32 = 0.1;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn unpadded(v: vec3f) -> array<f32, 3> {
    return array(v.x, v.y, v.z);
}

fn report(slot: u32, body: Body, motion: Motion) -> BodyReport {
    let q = body.rotation;
    let cell = array(body.cell.x, body.cell.y, body.cell.z);
    return BodyReport(slot, body.flags, cell, unpadded(body.offset), array(q.x, q.y, q.z, q.w), unpadded(motion.linear), unpadded(motion.angular));
}

fn clear_claims(slot: u32) {
    atomicStore(&claims[slot].used, 0u);
    atomicStore(&claims[slot].load, 0u);
    atomicStore(&claims[slot].parent, 0u);
    atomicStore(&claims[slot].votes, 0u);
    atomicStore(&claims[slot].first_impact, 0u);
    atomicStore(&claims[slot].wishes[0], 0u);
    atomicStore(&claims[slot].wishes[1], 0u);
    atomicStore(&claims[slot].wishes[2], 0u);
}

// A kinematic body is an island of its own. It sleeps after a whole tick with no edit and no motion.
fn is_parked(body: Body, motion: Motion) -> bool {
    let is_still = all(motion.linear == vec3(0.0)) && all(motion.angular == vec3(0.0));
    let is_free = is_awake(body.flags) && !has(body.flags, BODY_NEVER_SLEEPS | BODY_DYNAMIC) && tick.may_sleep == 1u;
    return is_free && is_still && (body.rest > 0.0 || has(body.flags, BODY_DROWSY));
}

// In proportion to it.
fn energy_of(spin: vec3f, rotation: vec4f, d: Dynamics) -> f32 {
    let own = rotate(conjugate(compose(rotation, d.principal_axes)), spin);
    return dot(own * own, largest(d.inverse_moments) / max(d.inverse_moments, vec3(TINY)));
}

// The solver weighs a body as it lay when the tick began. A thin one that has turned far since then must
// not keep a spin that was cheap about its old long axis, and is dear now.
fn affordable(spin: vec3f, rotation: vec4f, start: Outset, d: Dynamics) -> vec3f {
    let paid = max(energy_of(start.angular, start.rotation, d), energy_of(spin, start.rotation, d));
    return spin * sqrt(min(1.0001 * paid / max(energy_of(spin, rotation, d), TINY), 1.0));
}

fn differ(a: Motion, b: Motion) -> bool {
    return !all((a.linear == b.linear) & (a.angular == b.angular) & (a.shift == b.shift) & (a.turn == b.turn));
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    var body = bodies[slot];
    let solved = motions[slot];
    var motion = solved;
    let d = dynamics_at(slot);

    // The solver moved the centre of mass, and the origin swings round that.
    let arm = rotate(body.rotation, d.center);
    let is_sound = is_finite(motion.linear) && is_finite(motion.angular) && is_finite(motion.shift) && is_finite(motion.turn);
    if !is_sound || !displace(&body, motion.shift + (body.arm - arm)) {
        body.flags |= BODY_FROZEN;
        motion = Motion();
    }
    body.arm = arm;
    if has(body.flags, BODY_DYNAMIC) {
        motion.linear = clamp_length(motion.linear, min(d.max_speed, tick.max_speed));
        motion.angular = clamp_length(motion.angular, spin_cap(d));
        if length(motion.turn) > FAR_TURN {
            motion.angular = affordable(motion.angular, body.rotation, outsets_at(slot), d);
        }
    }
    if has(body.flags, BODY_AIMED) {
        motion.linear = vec3(0.0);
        motion.angular = vec3(0.0);
    }
    if is_parked(body, motion) {
        body.flags |= BODY_ASLEEP | BODY_SLEPT;
        body.island = slot;
    }
    body.rest = select(0.0, body.rest + tick.dt, is_slow(motion, d) || has(body.flags, BODY_KINEMATIC));
    if has(body.flags, BODY_ASLEEP) {
        motion = Motion();
    }
    if (body.flags & (BODY_FROZEN | BODY_KNOWN_FROZEN)) == BODY_FROZEN {
        body.flags |= BODY_KNOWN_FROZEN | BODY_FROZE;
    }
    if !has(body.flags, BODY_HIDDEN | BODY_DEAD) || has(body.flags, tick.announced) {
        body_reports[take_place(REPORTED_BODIES)] = report(slot, body, motion);
    }

    body.flags = (body.flags & ~BODY_JUMPED) | select(0u, BODY_JUMPED, has(body.flags, BODY_TELEPORTED));
    body.flags = (body.flags & ~BODY_OF_ONE_TICK) | select(0u, BODY_RELEASED, has(atomicLoad(&claims[slot].votes), VOTE_RELEASED));
    if is_awake(body.flags) {
        kept_bodies[take_place(KEPT_BODIES)] = slot;
    } else {
        body.flags &= ~BODY_LISTED;
    }
    bodies[slot] = body;
    if !is_sound || differ(motion, solved) {
        motions[slot] = motion;
    }
    clear_claims(slot);
}
