// One invocation per joint whose drive targets alone have changed, or which has to wake because a body that anchors it
// has changed. This upload is much smaller than a whole joint.
//
// Reads the upload, the joint's state and its bodies. Writes the targets in the joint's state, the active list of
// joints, and wake requests.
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
