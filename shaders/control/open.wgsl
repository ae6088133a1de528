// One invocation. Lets the kernels of a rewind run, whatever became of the ticks that it voids: once, and only if
// the state that it goes back to has been saved. 
#import common/counters

var<storage> saved_counters: array<u32, COUNTER_COUNT>;

@compute @workgroup_size(1)
fn main() {
    let is_ahead = tick.epoch >= count(EPOCH) && bitcast<i32>(tick.serial - count(DUE_TICK)) > 0;
    set_count(RUNNING, u32(is_ahead && saved_counters[DUE_TICK] == tick.rewinds_to + 1u));
}
