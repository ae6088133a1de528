// What the passes over joints and over gears both read. A joint's row names its bodies by their handles (see
// `constraint/bodies`), and the world by NONE.
#import constraint/joint_layout
#import constraint/schedule
#import types/joint

#column read joints: Joint
#column read joint_rows: JointRow
#column read joint_frames: JointFrames
#column read_write joint_states: JointState

fn displacement_of(body: u32) -> Displacement {
    let travel = travel_of(body);
    return Displacement(travel.linear, travel.angular, delta_rotation_of(body));
}

// The next three functions also accept NONE.
fn inertia_or_zero(body: u32) -> Inertia {
    if body == NONE {
        return Inertia();
    }
    return inertia_of(body);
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
