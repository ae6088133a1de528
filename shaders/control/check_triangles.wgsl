// Stalls the tick if its pairs with concave shapes need more subtree tasks or triangle contacts than there is room for.
// One invocation does that, and the workgroup then does what `control/launch` does. It reads and writes the counters,
// and writes `launches` and `sizes`.
#import control/launches

@compute @workgroup_size(LAUNCHED_COUNTERS)
fn main(@builtin(local_invocation_index) invocation: u32) {
    let fits = count(QUEUE_CONCAVE) + count(EXTRA_SUBTREE_TASKS) <= tick.subtree_task_capacity
        && count(TRIANGLE_CONTACTS) <= tick.triangle_contact_capacity;
    if invocation == 0u && count(RUNNING) == 1u && !fits {
        stall(PHASE_CONCAVE);
    }
    write_launches(invocation);
}
