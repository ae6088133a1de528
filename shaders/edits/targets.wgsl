// One invocation per joint whose targets alone have changed, or whose anchoring body has.
#import constraint/wake_joint

var<storage> target_writes: array<TargetWrite>;

fn item_count() -> u32 {
    return arrayLength(&target_writes);
}

fn run(item: u32) {
    let slot = target_writes[item].slot;
    joint_states[slot].targets = target_writes[item].targets;
    wake_joint(slot);
}
