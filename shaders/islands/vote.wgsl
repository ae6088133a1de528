// One invocation per listed body. Adds its vote to its island's root.
#import common/for_each
#import common/rest
#import common/state
#import islands/forest

var<storage> listed_bodies: array<u32>;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
#sheet dynamics: Dynamics

// In seconds: how long a body has to be slow.
const TIME_TO_SLEEP: f32 = 0.5;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let body = bodies[slot];
    let is_ready = has(body.flags, BODY_DROWSY) || (body.rest >= TIME_TO_SLEEP && is_slow(motions[slot], dynamics_at(slot)));
    // A root's own word may already hold others' votes. They are bound for the same place.
    var votes = (atomicLoad(&claims[slot].votes) & (VOTE_RESTLESS | VOTE_NEVER | VOTE_ORDERED)) | select(VOTE_RESTLESS, 0u, is_ready);
    votes |= select(0u, VOTE_NEVER, has(body.flags, BODY_NEVER_SLEEPS)) | select(0u, VOTE_ORDERED, has(body.flags, BODY_ORDERED));
    atomicOr(&claims[root_of(slot)].votes, votes);
}
