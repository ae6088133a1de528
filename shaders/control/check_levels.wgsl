// One invocation. Stalls the tick if there are more parts or facets than there is room for.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    let fits = count(QUEUE_LEVELS) + count(FURTHER_PARTS) <= tick.part_capacity && count(FACETS) <= tick.facet_capacity;
    if count(RUNNING) == 1u && !fits {
        stall(PHASE_LEVELS);
    }
    write_launches();
}
