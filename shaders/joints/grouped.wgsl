// Solves the joints of one colour of a group, for `solve/group`.
#import joints/iterate

#column read joint_axes: JointAxis

// No general joint belongs to a group, so one column has all the settings.
fn axis_settings(slot: u32, kind: u32, axis: u32) -> JointAxis {
    return joint_axes_at(axis_index(slot, axis));
}

// `span` has the first row, and the end of the rows.
fn solve_joints(span: vec2u, invocation: u32) {
    for (var index = span.x + invocation; index < span.y; index += SOLVER_GROUP_SIZE) {
        solve_joint_row(index);
    }
}
