// Takes the place of `joints/grouped` in a kernel whose groups have no joints.

fn solve_joints(span: vec2u, invocation: u32) {}
