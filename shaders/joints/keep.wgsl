// One invocation per joint that was solved. Keeps its linear impulse, for the next tick's warm start.
#import common/counts
#import common/for_each
#import types/joint

#column read joint_places: u32
#column read joint_rows: JointRow
#column read pulls: Pull
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let place = joint_places_at(item);
    set_joint_states_linear(joint_rows_at(place).tag & ROW_SLOT, pulls_linear(place));
}
