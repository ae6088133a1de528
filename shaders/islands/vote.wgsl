// One invocation per listed body. Adds its vote to its island's root.
#import common/for_each
#import common/forest
#import common/rest
#import common/state
#import islands/balance

#column read listed_bodies: u32
#column read bodies: Body
#column read motions: Motion
#column read free_velocities: FreeVelocity
#column read_write trends: Trend
#column read dynamics: Dynamics

// In seconds: how long a body has to be slow.
const TIME_TO_SLEEP: f32 = 0.5;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    var is_ready = has(body.flags, BODY_READY_TO_SLEEP);
    var trend = Trend();
    if body.rest > 0.0 && has(body.flags, BODY_DYNAMIC) {
        let motion = motions_at(slot);
        let dynamics = dynamics_at(slot);
        trend = trend_after(trends_at(slot), body.rest, motion, dynamics, free_velocities_acceleration(slot));
        is_ready |= body.rest >= TIME_TO_SLEEP && is_slow(motion, dynamics) && is_in_balance(trend, body.rest);
    }
    set_trends(slot, trend);
    // A root's own word may already hold others' votes. They are bound for the same place.
    var votes = (atomicLoad(&claims[slot].votes) & (VOTE_RESTLESS | VOTE_NEVER | VOTE_SLEEP_REQUESTED)) | select(VOTE_RESTLESS, 0u, is_ready);
    votes |= select(0u, VOTE_NEVER, has(body.flags, BODY_NEVER_SLEEPS)) | select(0u, VOTE_SLEEP_REQUESTED, has(body.flags, BODY_SLEEP_REQUESTED));
    atomicOr(&claims[root_of(slot)].votes, votes);
}
