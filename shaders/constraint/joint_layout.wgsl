// Where a joint's anchors, axes and row lie in their columns.
#import common/tick

// A joint stores the settings of this many axes. A spherical joint has five, of which the last three share the third
// stored one.
const STORED_AXES: u32 = 3u;

// `side` is 0 for body a and 1 for body b.
fn anchor_index(joint: u32, side: u32) -> u32 {
    return 2u * joint + side;
}

fn stored_axis(axis: u32) -> u32 {
    return min(axis, STORED_AXES - 1u);
}

fn axis_index(joint: u32, axis: u32) -> u32 {
    return STORED_AXES * joint + stored_axis(axis);
}

// Rows are packed by joint bucket. There is a bucket for each colour and one for the Jacobi set, and as many again for
// gears. The starts are stored four to a vector, as a uniform requires.
fn joint_bucket_start(bucket: u32) -> u32 {
    return tick.joint_starts[bucket / 4u][bucket % 4u];
}
