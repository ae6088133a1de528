// Ends a skipped tick for the joints. One invocation is a joint of the active list, which it reads from `listed_joints`
// and writes to the next tick's list, `kept_joints`.
#import common/counters
#import common/for_each

#column read listed_joints: u32
#column read_write kept_joints: u32

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    set_kept_joints(take_place(KEPT_JOINTS), listed_joints_at(item));
}
