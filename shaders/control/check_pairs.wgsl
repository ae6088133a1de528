// One invocation. Stalls the tick if the search found more pairs than there is room for.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    let pairs = count(PAIRS) + count(DORMANT_PAIRS) + count(NEW_PAIRS);
    // There are touches this early only if `overflow/release_old` has run. Each pair may add one to them.
    let has_room_for_touches = count(TOUCHES) == 0u || count(TOUCHES) + pairs <= tick.touch_capacity;
    if count(RUNNING) == 1u && (pairs > tick.pair_capacity || !has_room_for_touches) {
        stall(PHASE_SEARCH);
    }
    write_sizes();
}
