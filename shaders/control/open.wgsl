// The first kernel of a rollback. It runs as one invocation, reads the counters and the checkpoint's copy of them, and
// writes the predicate.
//
// The rollback runs whether or not the ticks that it cancels have run. It runs only once, and only if the checkpoint
// that it goes back to has been saved.
#import common/counters

#buffer read saved_counters: array<u32, COUNTER_COUNT>

@compute @workgroup_size(1)
fn main() {
    // Serials wrap round, so their order is the sign of their difference.
    let is_ahead = tick.epoch >= count(EPOCH) && bitcast<i32>(tick.serial - count(DUE_TICK)) > 0;
    set_count(RUNNING, u32(is_ahead && saved_counters[DUE_TICK] == tick.rewinds_to + 1u));
}
