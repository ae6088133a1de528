// The counters, for a kernel that changes them.
#import common/tick

var<storage, read_write> counters: array<atomic<u32>, COUNTER_COUNT>;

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
