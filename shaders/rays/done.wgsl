// One invocation, after each batch of rays. It reads nothing, and writes zero to LONG_RAYS for the next batch. That
// counter holds how many rays ran out of budget in `rays/cast`, and were left for `rays/cast_long` to finish.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    set_count(LONG_RAYS, 0u);
}
