// Stalls the tick if its pairs with concave shapes need more subtree tasks or triangle contacts than there is room for.
// It runs as one invocation, reads and writes the counters, and writes `launches` and `sizes`.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    let fits = count(QUEUE_CONCAVE) + count(EXTRA_SUBTREE_TASKS) <= tick.subtree_task_capacity
        && count(TRIANGLE_CONTACTS) <= tick.triangle_contact_capacity;
    if count(RUNNING) == 1u && !fits {
        stall(PHASE_CONCAVE);
    }
    write_launches();
}
