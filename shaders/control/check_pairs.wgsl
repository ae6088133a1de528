// Stalls the tick if there is no room for the pairs that the broad phase found, or for their touch events. It runs as
// one invocation, reads and writes the counters, and writes `sizes`.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    let pairs = count(PAIRS) + count(DORMANT_PAIRS) + count(NEW_PAIRS);
    // The list of touch events has entries this early only if `overflow/release_old` has run. Each pair may add one
    // more.
    let has_room_for_touches = count(TOUCHES) == 0u || count(TOUCHES) + pairs <= tick.touch_capacity;
    if count(RUNNING) == 1u && (pairs > tick.pair_capacity || !has_room_for_touches) {
        stall(PHASE_SEARCH);
    }
    write_sizes();
}
