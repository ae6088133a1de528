// One invocation, after each batch of rays. It clears the counter of long rays for the next batch.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    set_count(LONG_RAYS, 0u);
}
