// One invocation per joint whose targets alone have changed, or whose anchoring body has.
#import constraint/wake_joint

#buffer read target_writes: array<TargetWrite>

fn item_count() -> u32 {
    return arrayLength(&target_writes);
}

fn run(item: u32) {
    let slot = target_writes[item].slot;
    set_joint_states_targets(slot, target_writes[item].targets);
    wake_joint(slot);
}
