// One invocation per listed body. Puts it to sleep, under its island's label, if that is how the vote went.
#import common/for_each
#import common/forest
#import common/state
#import types/body

var<storage> listed_bodies: array<u32>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> trends: array<Trend>;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    let flags = bodies[slot].flags;
    let root = root_of(slot);
    let votes = atomicLoad(&claims[root].votes);
    let sleeps = !has(votes, VOTE_NEVER) && (has(votes, VOTE_SLEEP_REQUESTED) || !has(votes, VOTE_RESTLESS));
    if sleeps && has(flags, BODY_DYNAMIC) && is_awake(flags) {
        bodies[slot].flags = flags | BODY_ASLEEP | BODY_SLEPT;
        bodies[slot].island = root;
        trends[slot] = Trend();
    }
}
