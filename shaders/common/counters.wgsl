// Binds the tick's counters as atomics, for a kernel that changes them. A kernel that only reads them imports
// `common/counts` instead.
#import common/tick

#buffer read_write counters: array<atomic<u32>, COUNTER_COUNT>

const COUNTERS_ARE_ATOMIC = true;

// Reads a counter. Call this only from `item_count` or in a kernel of one workgroup, because an atomic load is costly
// on Direct3D 12 (see `common/due_items`). Code that runs once per item reads its counts from `common/sizes`.
fn count(counter: u32) -> u32 {
    return atomicLoad(&counters[counter]);
}

fn set_count(counter: u32, value: u32) {
    atomicStore(&counters[counter], value);
}

// Appends to the list that a counter measures, and returns the new element's index. Indices are given out in no fixed
// order, so no result may depend on one.
fn take_place(counter: u32) -> u32 {
    return atomicAdd(&counters[counter], 1u);
}
