// The entry point of a pass over the loose joints, or the gears, of the bucket `launch.index`. A bucket holds those of
// one colour, or with JACOBI those that have none. `launch.mode` names the pass, and the kernel supplies
// `solve_joint_row`.
#import common/for_each
#import constraint/column_bodies
#import constraint/joint_layout
#import constraint/schedule
#import joints/axis_settings

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

fn run(item: u32) {
    solver_pass = launch.mode;
    is_jacobi_turn = true;
    solve_joint_row(joint_bucket_start(launch.index) + item);
}
