// An island is woken in two steps. Any kernel can store a wake request at the island's root body, and the wake stage
// then wakes every body whose root has one.
#import common/counters
#import common/state
#import types/body
#import types/scratch

#buffer read_write claims: array<Claims>

// Every sleeping body names its island's root, so all of them see this request. The request holds the tick's number, so
// it lapses with the tick and never has to be cleared.
fn request_wake(sleeper: Body) {
    atomicStore(&claims[sleeper.island].wake_tick, tick.number + 1u);
    set_count(WAKE_REQUESTED, 1u);
}

fn is_wake_requested(sleeper: Body) -> bool {
    return tick.wake_all == 1u || atomicLoad(&claims[sleeper.island].wake_tick) == tick.number + 1u;
}
