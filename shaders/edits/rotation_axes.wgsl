// One invocation per uploaded general joint, after `edits/joints`. Reads the upload and the joint's state. Writes the
// settings of the joint's last three axes, and their accumulated impulses.
#import common/counts
#import common/for_each
#import constraint/joint_layout
#import edits/axis_impulses

#buffer read rotation_writes: array<RotationWrite>
#column write rotation_axes: JointAxis

fn item_count() -> u32 {
    return arrayLength(&rotation_writes);
}

fn run(item: u32) {
    let slot = rotation_writes[item].slot;
    for (var axis = 0u; axis < STORED_AXES; axis++) {
        set_rotation_axes(axis_index(slot, axis), rotation_writes[item].axes[axis]);
        forget_unused_impulses(slot, STORED_AXES + axis, rotation_writes[item].axes[axis]);
    }
}
