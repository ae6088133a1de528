// Gives the number of items that a kernel has to work on: its `item_count`, or zero while the tick's predicate (the
// counter `RUNNING`) is cleared.
//
// Direct3D 12 has no atomic load, so naga reads an atomic with a read-modify-write, and those of all the invocations
// would queue at one address. Where the counters are atomic, one invocation therefore reads for its whole workgroup. A
// software driver has no such contention and pays dearly for the barrier, so there each invocation reads for itself.

var<workgroup> shared_items: u32;

fn due_items(invocation: u32) -> u32 {
    if COUNTERS_ARE_ATOMIC && !SOFTWARE_PATH {
        if invocation == 0u {
            shared_items = item_count() * count(RUNNING);
        }
        return workgroupUniformLoad(&shared_items);
    }
    return item_count() * count(RUNNING);
}
