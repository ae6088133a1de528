// What the passes over joints and over gears share. Each has one invocation per joint of the bucket `launch.index`. A
// bucket holds the joints of one colour, or those that are solved by Jacobi iteration. Gears have their own buckets.
#import common/for_each
#import constraint/bodies
#import constraint/joint_layout
#import types/joint

#column read joints: Joint
#column read joint_rows: JointRow
#column read joint_frames: JointFrames
#column read delta_rotations: DeltaRotation
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

fn row_index_of(item: u32) -> u32 {
    return joint_bucket_start(launch.index) + item;
}

// As for contacts, the biased pass comes before the bodies move, and the relax pass after.
fn is_biased_pass() -> bool {
    return launch.mode == PASS_BIASED;
}

fn displacement_of(body: u32) -> Displacement {
    return Displacement(motions_delta_position(body), motions_delta_angle(body), delta_rotations_at(body).change);
}

// The next three functions also accept NONE, which stands for the world.
fn inertia_or_zero(body: u32) -> Inertia {
    if body == NONE {
        return Inertia();
    }
    return inertias_at(body);
}

fn displacement_or_zero(body: u32) -> Displacement {
    if body == NONE {
        return Displacement();
    }
    return displacement_of(body);
}

fn velocity_or_zero(body: u32) -> Twist {
    if body == NONE {
        return Twist();
    }
    return velocity_of(body);
}
