// What the two kernels share that hand a joint from its state to its mechanism, and back. Each has one invocation per
// joint that is solved, and supplies `hand_over`.
//
// A joint's state keeps its equality rows' impulses apart from their reactions to the axes: see `joints/axes`. A
// mechanism's rows have their whole impulses.
#import common/for_each
#import constraint/column_bodies
#import joints/axis_settings
#import joints/mechanism/copies
#import joints/row_access

#column read kept_joints: u32
#column read joint_places: u32
#column read_write pulls: JointImpulses

// A joint of a zone, as its bodies now stand.
struct Handover {
    slot: u32,
    row: u32,
    joint: Joint,
    // The addresses of the joint and of its first node in the workspace.
    address: u32,
    first_node: u32,
    node_count: u32,
    pose: JointPose,
    equality: EqualityRows,
    inverse_masses: InverseMasses,
    mass: EffectiveMass,
}

fn item_count() -> u32 {
    return count(KEPT_JOINTS) * min(count(ZONES), 1u);
}

fn axis_jacobian(handover: Handover, axis: u32) -> PairVector {
    return coordinate_of(handover.joint, joint_frames_at(handover.slot), handover.pose, axis).jacobian;
}

// The impulses with which the equality rows would answer these, if the joint's bodies had nothing else on them.
fn reaction_to(handover: Handover, applied: PairVector) -> RowValues {
    let rates = row_rates(handover.equality, velocity_change(handover.inverse_masses, applied));
    return impulses_for_rates(handover.mass, rates) * -1.0;
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    if !has(joint_states_flags(slot), JOINT_IN_ZONE) {
        return;
    }
    let entry = entry_of_joint(slot);
    let mechanism = mechanism_of(entry);
    let planned = planned_joint(mechanism, index_in_mechanism(entry));
    let joint = joints_at(slot);
    let row = joint_rows_at(joint_places_at(item));
    let a = inertia_or_zero(row.body_a);
    let b = inertia_of(row.body_b);
    let inverse_masses = InverseMasses(
        linear_response(a), angular_response(a), linear_response(b), angular_response(b),
    );
    let frames = joint_frames_at(slot);
    let pose = joint_pose(joint.kind, row, frames, displacement_or_zero(row.body_a), displacement_of(row.body_b));
    let equality = equality_rows_of(pose, joint.locks);
    hand_over(Handover(
        slot, joint_places_at(item), joint,
        joint_address(mechanism, index_in_mechanism(entry)), node_address(mechanism, planned.first_node),
        planned.node_count,
        pose, equality, inverse_masses, effective_mass_of(equality, inverse_masses, 0.0),
    ));
}
