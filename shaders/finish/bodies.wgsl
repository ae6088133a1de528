// One invocation per listed body. Moves it to where the solver took it, reports it, and keeps it listed if it can move.
#import common/counters
#import common/for_each
#import common/position
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage> dynamics: array<Dynamics>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> claims: array<Claims>;
var<storage, read_write> kept_bodies: array<u32>;
var<storage, read_write> body_reports: array<BodyReport>;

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
    for (var round = 0u; round < COLOR_ROUNDS; round++) {
        atomicStore(&claims[slot].rounds[round], 0u);
    }
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    var body = bodies[slot];
    var motion = motions[slot];
    let d = dynamics[slot];

    // The solver moved the centre of mass, and the origin swings round that.
    let arm = rotate(body.rotation, d.center);
    let is_sound = is_finite(motion.linear) && is_finite(motion.angular) && is_finite(motion.turn);
    if !is_sound || !displace(&body, motion.shift + (body.arm - arm)) {
        body.flags |= BODY_FROZEN;
        motion = Motion();
    }
    body.arm = arm;
    if has(body.flags, BODY_DYNAMIC) {
        motion.linear = clamp_length(motion.linear, min(d.max_speed, tick.max_speed));
        motion.angular = clamp_length(motion.angular, min(d.max_spin, tick.max_spin));
    }
    if has(body.flags, BODY_AIMED) {
        motion.linear = vec3(0.0);
        motion.angular = vec3(0.0);
    }
    body_reports[item] = report(slot, body, motion);

    body.flags &= ~(BODY_TELEPORTED | BODY_AIMED);
    if has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        kept_bodies[take_place(KEPT_BODIES)] = slot;
    } else {
        body.flags &= ~BODY_LISTED;
    }
    bodies[slot] = body;
    motions[slot] = motion;
    clear_claims(slot);
}
