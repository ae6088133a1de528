// One invocation per joint that was solved. Keeps its linear impulse, for the next tick's warm start.
#import common/counts
#import common/for_each
#import types/joint

var<storage> joint_places: array<u32>;
#sheet joint_rows: JointRow
var<storage> pulls: array<Pull>;
var<storage, read_write> joint_states: array<JointState>;

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let place = joint_places[item];
    joint_states[joint_rows_at(place).tag & ROW_SLOT].linear = pulls[place].linear;
}
