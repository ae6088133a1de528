// Where a joint's anchors, axes and row lie in their columns.
#import common/tick
#import types/joint

// `side` is 0 for body a and 1 for body b.
fn anchor_index(joint: u32, side: u32) -> u32 {
    return 2u * joint + side;
}

// The index in `joint_axes`, where the later axes of a spherical joint share the last place.
fn axis_index(joint: u32, axis: u32) -> u32 {
    return STORED_AXES * joint + min(axis, STORED_AXES - 1u);
}

// Rows are packed by joint bucket. There is a bucket for each colour and one for the Jacobi set, and as many again for
// gears. The starts are stored four to a vector, as a uniform requires.
fn joint_bucket_start(bucket: u32) -> u32 {
    return tick.joint_starts[bucket / 4u][bucket % 4u];
}
