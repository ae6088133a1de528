// The last kernel of a rollback. It runs as one invocation, reads the checkpoint's persistent counters and writes them
// over the world's. It then makes the next tick due and clears the predicate.
#import common/counters

#buffer read saved_counters: array<u32, COUNTER_COUNT>

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 0u {
        return;
    }
    for (var counter = FIRST_PERSISTENT_COUNTER; counter < COUNTER_COUNT; counter++) {
        set_count(counter, saved_counters[counter]);
    }
    // The index of what is at rest is no part of a checkpoint.
    set_count(HAS_REST_INDEX, 0u);
    set_count(DUE_TICK, tick.serial);
    set_count(DUE_PHASE, PHASE_START);
    set_count(RUNNING, 0u);
}
