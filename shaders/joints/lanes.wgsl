// One invocation per joint of the lane `launch.index`.
#import solve/bodies
#import types/joint

var<storage> joint_lanes: array<u32>;
#sheet joints: Joint
var<storage, read_write> joint_states: array<JointState>;

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

fn slot_of(item: u32) -> u32 {
    return joint_lanes[tick.joint_starts[launch.index / 4u][launch.index % 4u] + item];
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
    return displacements_at(body);
}

fn velocity_or_none(body: u32) -> Twist {
    if body == NONE {
        return Twist();
    }
    return velocity_of(body);
}
