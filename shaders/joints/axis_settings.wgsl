// Loads the settings of a joint's axis, from whichever of the two columns has them.
#import constraint/joint_layout
#import joints/coordinates

#column read joint_axes: JointAxis
#column read rotation_axes: JointAxis

fn axis_settings(slot: u32, kind: u32, axis: u32) -> JointAxis {
    if is_general(kind) && axis >= STORED_AXES {
        return rotation_axes_at(axis_index(slot, axis - STORED_AXES));
    }
    return joint_axes_at(axis_index(slot, axis));
}
