// One invocation. Stalls the tick if the search found more pairs than there is room for.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 1u && count(PAIRS) + count(DORMANT_PAIRS) + count(NEW_PAIRS) > tick.pair_capacity {
        stall(PHASE_SEARCH);
    }
    write_sizes();
}
