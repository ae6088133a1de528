// Solves the joints of one colour of a group, for `solve/group`.
#import joints/iterate

// `span` has the first row, and the end of the rows.
fn solve_joints(span: vec2u, invocation: u32) {
    for (var index = span.x + invocation; index < span.y; index += SOLVER_GROUP_SIZE) {
        solve_joint_row(index);
    }
}
