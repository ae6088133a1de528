// Ends a skipped tick for the joints. One invocation is a joint of the active list, which it copies to the next tick's
// list.
#import common/counters
#import common/for_each

var<storage> listed_joints: array<u32>;
var<storage, read_write> kept_joints: array<u32>;

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    kept_joints[take_place(KEPT_JOINTS)] = listed_joints[item];
}
