// One invocation per joint that was solved, after the last substep. Keeps the accumulated impulse of the joint's linear
// rows for the next tick's warm start, and flags the joint if it is overloaded.
//
// Reads that impulse from `pulls`, and the joint's slot from `joint_rows`. Writes the impulse and the flag to the
// joint's state.
#import common/for_each
#import joints/flag_overload

#column read joint_places: u32
#column read joint_rows: JointRow
#column read pulls: JointImpulses
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let index = joint_places_at(item);
    let slot = joint_rows_at(index).tag & ROW_SLOT;
    set_joint_states_linear(slot, pulls_linear(index));
    flag_overload(slot, joint_rows_at(index), pulls_linear(index));
}
