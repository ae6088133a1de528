// One invocation. Stalls the tick if there are more parts or facets than there is room for.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    let fits = count(QUEUE_CONCAVE) + count(FURTHER_PARTS) <= tick.part_capacity && count(TRIANGLE_CONTACTS) <= tick.triangle_contact_capacity;
    if count(RUNNING) == 1u && !fits {
        stall(PHASE_CONCAVE);
    }
    write_launches();
}
