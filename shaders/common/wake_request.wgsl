// An island is woken in two steps. Any kernel can store a wake request at the island's root body, and the wake stage
// then wakes every body whose root has one.
#import common/counters
#import common/rest_log
#import common/state
#import types/body
#import types/scratch

#buffer read_write claims: array<Claims>

// Every sleeping body names its island's root, so all of them see this request. The request holds the number of the
// tick that it is for, counted from 1, so it lapses with that tick and never has to be cleared.
fn request_wake_in(tick_from_one: u32, root: u32) {
    // Loading first spares a GPU thousands of exchanges on one word when many bodies of one island are disturbed.
    let is_requested = atomicLoad(&claims[root].wake_tick) == tick_from_one;
    if !is_requested && atomicExchange(&claims[root].wake_tick, tick_from_one) != tick_from_one {
        list_wake_key(island_key(root));
    }
}

fn request_wake(sleeper: Body) {
    request_wake_in(tick.number + 1u, sleeper.island);
    set_count(WAKE_REQUESTED, 1u);
}

fn is_wake_requested(sleeper: Body) -> bool {
    return tick.wake_all == 1u || atomicLoad(&claims[sleeper.island].wake_tick) == tick.number + 1u;
}
