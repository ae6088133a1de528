// The last work of a tick, simulated or skipped, for each body in the active list: it adds the body to the report,
// clears the flags and scratch data that were for this tick alone, and keeps the body in the next tick's list if it is
// awake.
#import common/counters
#import common/rest_log
#import common/state
#import types/body
#import types/scratch

#column read listed_bodies: u32
#column read_write bodies: Body
#buffer read_write claims: array<Claims>
#column read_write kept_bodies: u32
#column read_write body_reports: BodyReport

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn unpadded(v: vec3f) -> array<f32, 3> {
    return array(v.x, v.y, v.z);
}

fn report(slot: u32, body: Body, motion: Motion) -> BodyReport {
    let rotation = array(body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w);
    let cell = array(body.cell.x, body.cell.y, body.cell.z);
    var velocity = motion.linear;
    if has(body.flags, BODY_CARRIED) {
        velocity = vec3f(vec3(body.island & 0xffffu, body.island >> 16u, 0u));
    } else if has(body.flags, BODY_OWN_MASS) {
        velocity -= cross(motion.angular, body.arm);
    }
    let linear = unpadded(velocity);
    let angular = unpadded(motion.angular);
    return BodyReport(slot, body.flags, cell, unpadded(body.offset), rotation, linear, angular);
}

fn clear_claims(slot: u32) {
    atomicAnd(&claims[slot].used, ALL_COLORS);
    atomicStore(&claims[slot].load, 0u);
    atomicStore(&claims[slot].parent, 0u);
    atomicStore(&claims[slot].votes, 0u);
    atomicStore(&claims[slot].first_impact, 0u);
    atomicStore(&claims[slot].landing, 0u);
    atomicStore(&claims[slot].bids[0], 0u);
    atomicStore(&claims[slot].bids[1], 0u);
    atomicStore(&claims[slot].bids[2], 0u);
}

// Reports the body, and stores it without the flags in `spent`.
fn end_tick(slot: u32, state: Body, motion: Motion, spent: u32) {
    var body = state;
    // A body that has turned non-finite raises its event only once.
    if (body.flags & (BODY_FROZEN | BODY_KNOWN_FROZEN)) == BODY_FROZEN {
        body.flags |= BODY_KNOWN_FROZEN | BODY_FROZE;
    }
    if !has(body.flags, BODY_HIDDEN | BODY_DEAD) || has(body.flags, tick.announced) {
        set_body_reports(take_place(REPORTED_BODIES), report(slot, body, motion));
    }

    if has(body.flags, BODY_SLEPT) {
        log_at_rest(RESTING_BODY, slot);
    }

    body.flags = (body.flags & ~BODY_JUMPED) | select(0u, BODY_JUMPED, has(body.flags, BODY_TELEPORTED));
    let has_broken_joint = has(atomicLoad(&claims[slot].votes), VOTE_RELEASED);
    body.flags = (body.flags & ~spent) | select(0u, BODY_RELEASED, has_broken_joint);
    if is_awake(body.flags) {
        set_kept_bodies(take_place(KEPT_BODIES), slot);
    } else {
        body.flags &= ~BODY_LISTED;
    }
    set_bodies(slot, body);
    clear_claims(slot);
}
