// The last step of compacting the list of pairs. It runs as one invocation, which reads the counter KEPT_PAIRS, writes
// that number to PAIRS, and clears KEPT_PAIRS. The tick then begins with the pairs that `overflow/put_back` left.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 1u {
        set_count(PAIRS, count(KEPT_PAIRS));
        set_count(KEPT_PAIRS, 0u);
    }
}
