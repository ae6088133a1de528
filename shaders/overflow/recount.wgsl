// One invocation. The pairs that `overflow/put_back` has left are now those that the tick begins with.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 1u {
        set_count(PAIRS, count(KEPT_PAIRS));
        set_count(KEPT_PAIRS, 0u);
    }
}
