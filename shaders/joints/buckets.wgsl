// One invocation per joint of the lane `launch.index`.
#import common/for_each
#import constraint/bodies
#import types/joint

#column read joints: Joint
#column read joint_rows: JointRow
#column read joint_frames: JointFrames
#column read delta_rotations: DeltaRotation
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

fn place_of(item: u32) -> u32 {
    return tick.joint_starts[launch.index / 4u][launch.index % 4u] + item;
}

// These three take NONE for the world.
fn inertia_or_none(body: u32) -> Inertia {
    if body == NONE {
        return Inertia();
    }
    return inertias_at(body);
}

fn displacement_or_none(body: u32) -> Displacement {
    if body == NONE {
        return Displacement();
    }
    return displacement_of(body);
}

fn velocity_or_none(body: u32) -> Twist {
    if body == NONE {
        return Twist();
    }
    return velocity_of(body);
}

fn displacement_of(body: u32) -> Displacement {
    return Displacement(motions_shift(body), motions_turn(body), delta_rotations_at(body).change);
}
