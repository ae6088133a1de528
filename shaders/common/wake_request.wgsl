// Waking an island is in two parts: any kernel sets the alarm at its label, and the wake stage answers.
#import common/counters
#import common/state
#import types/body
#import types/scratch

var<storage, read_write> claims: array<Claims>;

// Every sleeper of an island has its label, so all of them see this. An alarm lapses with the tick.
fn request_wake(sleeper: Body) {
    atomicStore(&claims[sleeper.island].alarm, tick.number + 1u);
    set_count(WAKE_REQUESTED, 1u);
}

fn is_wake_requested(sleeper: Body) -> bool {
    return tick.wake_all == 1u || atomicLoad(&claims[sleeper.island].alarm) == tick.number + 1u;
}
