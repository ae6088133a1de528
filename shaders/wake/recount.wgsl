// One invocation, once the holes of the dormant list have been closed outside the wake stage. If `launch.mode` is one,
// a new rest index is about to be built. Reads and writes only the counters.
#import wake/repacked

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 0u {
        return;
    }
    take_over_repacked_list();
    let item_count = tick.body_slots + tick.leaf_count + tick.joint_slots + count(DORMANT_PAIRS);
    if launch.mode == 0u || item_count > tick.rest_index_capacity {
        return;
    }
    // The list of keys starts afresh, so the index is of no use if particles have already asked for an island to wake.
    set_count(HAS_REST_INDEX, 1u - count(WAKE_REQUESTED));
    set_count(WAKE_KEYS, 0u);
    set_count(INDEXED_PAIRS, count(DORMANT_PAIRS));
    set_count(LOGGED_ITEMS, 0u);
}
