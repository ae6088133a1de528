// The counters, for a kernel that changes them.
#import common/tick

var<storage, read_write> counters: array<atomic<u32>, COUNTER_COUNT>;

const COUNTERS_ARE_ATOMIC = true;

// This is for `item_count` and for kernels of one workgroup: see `common/due_items`. What each item needs to know of
// the counters is in `common/sizes`.
fn count(counter: u32) -> u32 {
    return atomicLoad(&counters[counter]);
}

fn set_count(counter: u32, value: u32) {
    atomicStore(&counters[counter], value);
}

// A place in a list. Places come in no fixed order, so no result may depend on one.
fn take_place(counter: u32) -> u32 {
    return atomicAdd(&counters[counter], 1u);
}
