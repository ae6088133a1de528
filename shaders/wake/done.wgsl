// One invocation. Every alarm has been answered.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 1u && count(WAKE_REQUESTED) + count(RESTING_SHAPE_EDITED) > 0u {
        set_count(DORMANT_PAIRS, count(UNDISTURBED_PAIRS));
        set_count(UNDISTURBED_PAIRS, 0u);
        set_count(WAKE_REQUESTED, 0u);
        set_count(RESTING_SHAPE_EDITED, 0u);
    }
}
