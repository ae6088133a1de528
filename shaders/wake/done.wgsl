// One invocation, at the end of the wake stage. If the stage had work to do, clears the counters that asked for it.
// Reads and writes only the counters.
#import common/sizes
#import wake/repacked

@compute @workgroup_size(1)
fn main() {
    let had_work = count(RUNNING) == 1u && count(WAKE_REQUESTED) + count(RESTING_SHAPE_EDITED) > 0u;
    if !had_work {
        return;
    }
    if sizes.wakes_by_index == 1u {
        atomicAdd(&counters[UNINDEXED_VISITS], count(ALL_DORMANT_PAIRS) - sizes.task_candidates);
    } else {
        take_over_repacked_list();
    }
    set_count(WAKE_REQUESTED, 0u);
    set_count(RESTING_SHAPE_EDITED, 0u);
    set_count(WAKE_KEYS, 0u);
    set_count(WAKE_TASKS, 0u);
}
