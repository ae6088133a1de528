// One invocation, at the end of the wake stage. If the stage had work to do, takes over the new length of the dormant
// list and clears the counters that asked for the work. Reads and writes only the counters.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    let had_work = count(RUNNING) == 1u && count(WAKE_REQUESTED) + count(RESTING_SHAPE_EDITED) > 0u;
    if had_work {
        set_count(DORMANT_PAIRS, count(UNDISTURBED_PAIRS));
        set_count(UNDISTURBED_PAIRS, 0u);
        set_count(WAKE_REQUESTED, 0u);
        set_count(RESTING_SHAPE_EDITED, 0u);
    }
}
