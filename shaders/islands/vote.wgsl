// One invocation per active body, once the islands have been joined. Decides whether the body is ready to sleep, and
// tells its island's root.
//
// Reads the body, its motion, its dynamics, its free acceleration and its own votes. Writes its trend (see
// `islands/balance`), and ORs its votes into the root's.
#import common/counts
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

// A body has to be slow for this many seconds before it may sleep.
const TIME_TO_SLEEP: f32 = 0.5;
// These votes concern a whole island. The others concern one body.
const ISLAND_VOTES: u32 = VOTE_RESTLESS | VOTE_NEVER | VOTE_SLEEP_REQUESTED;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    let slow_time = body.rest_time;
    var is_ready = has(body.flags, BODY_READY_TO_SLEEP);
    var trend = Trend();
    if slow_time > 0.0 && has(body.flags, BODY_DYNAMIC) {
        let motion = motions_at(slot);
        let properties = dynamics_at(slot);
        trend = updated_trend(trends_at(slot), slow_time, motion, properties, free_velocities_acceleration(slot));
        is_ready |= slow_time >= TIME_TO_SLEEP && is_slow(motion, properties) && is_in_balance(trend, slow_time);
    }
    set_trends(slot, trend);

    // If this body is a root, its word may hold other bodies' votes already. That is harmless, since they end up there.
    var votes = atomicLoad(&claims[slot].votes) & ISLAND_VOTES;
    votes |= select(VOTE_RESTLESS, 0u, is_ready);
    votes |= select(0u, VOTE_NEVER, has(body.flags, BODY_NEVER_SLEEPS));
    votes |= select(0u, VOTE_SLEEP_REQUESTED, has(body.flags, BODY_SLEEP_REQUESTED));
    // A pile is one island, whose bodies would all queue at one word. Votes are only ever added, so a body whose votes
    // are there already has nothing to write.
    let root = root_of(slot);
    if (votes & ~atomicLoad(&claims[root].votes)) != 0u {
        atomicOr(&claims[root].votes, votes);
    }
}
