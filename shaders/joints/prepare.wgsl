// One invocation per active joint, before the first substep. Keeps the joint active if it is to be solved, and then
// gives it a row in its bucket.
//
// Reads the joint, its anchors, its state and its bodies. Writes its state, its row and the row's impulses in `pulls`,
// its frames if JOINT_EXTRAS is on, and the list of joints that are solved in this tick.
#import common/counters
#import common/for_each
#import common/load
#import common/position
#import common/rest_log
#import common/speed
#import constraint/buckets
#import constraint/joint_layout
#import constraint/solved_joints
#import joints/load
#import types/scratch

#column read listed_joints: u32
#column write joint_rows: JointRow
#column write joint_frames: JointFrames
#column read anchors: Anchor
#column read dynamics: Dynamics
#column read_write pulls: JointImpulses
#column read_write kept_joints: u32
// This has the index of the row of each joint in `kept_joints`.
#column read_write joint_places: u32
// With GROUPED these say which joints of the active list belong to a group, and where their rows are.
#column read joint_constraints: Constraint
#column read bucket_rows: Bucket

// An anchor in world axes.
struct WorldAnchor {
    body: Body,
    // The anchor's position from the body's origin.
    point: vec3f,
    // The anchor's position from the body's centre of mass.
    lever: vec3f,
    frame: vec4f,
}

struct PreparedJoint {
    row: JointRow,
    frames: JointFrames,
}

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn world_anchor(slot: u32, anchor: Anchor) -> WorldAnchor {
    // The world acts as a static body at the centre of the anchor's cell, with its centre of mass at the anchor.
    var body = Body(anchor.cell, 0u, vec3(0.0), 0u, IDENTITY, anchor.point, 0.0);
    if slot != NONE {
        body = bodies_at(slot);
    }
    let point = rotate(body.rotation, anchor.point);
    return WorldAnchor(body, point, point - body.arm, compose(body.rotation, anchor.rotation));
}

fn prepare_joint(slot: u32, joint: Joint) -> PreparedJoint {
    let a = world_anchor(joint.body_a, anchors_at(anchor_index(slot, 0u)));
    let b = world_anchor(joint.body_b, anchors_at(anchor_index(slot, 1u)));
    let dynamic_flags = select(0u, ROW_A_DYNAMIC, has(a.body.flags, BODY_DYNAMIC))
        | select(0u, ROW_B_DYNAMIC, has(b.body.flags, BODY_DYNAMIC));
    let gap = between(a.body, b.body) + (b.point - a.point);
    let rope_a = a.point - from_origin(a.body, joint.cell_a, joint.offset_a);
    let rope_b = b.point - from_origin(b.body, joint.cell_b, joint.offset_b);
    return PreparedJoint(
        JointRow(a.lever, joint.body_a, b.lever, joint.body_b, gap, slot | dynamic_flags),
        JointFrames(a.frame, b.frame, vec3(0.0), vec4(0.0), rope_a, 0.0, rope_b, 0.0),
    );
}

// One of a gear's two joints: its axis, and the moments of a unit impulse along that axis about its bodies a and b.
struct GearPartner {
    axis: vec3f,
    moment_a: vec3f,
    moment_b: vec3f,
}

fn gear_partner(slot: u32) -> GearPartner {
    let joint = joints_at(slot);
    let prepared = prepare_joint(slot, joint);
    let row = prepared.row;
    let axis = rotate(prepared.frames.frame_a, vec3(0.0, 0.0, 1.0));
    if joint.kind == JOINT_PRISMATIC {
        return GearPartner(axis, cross(row.lever_a + row.gap, axis), cross(row.lever_b, axis));
    }
    return GearPartner(axis, axis, axis);
}

// Stores a gear's Jacobian in the fields that `joints/gear_train` names.
fn prepare_gear(slot: u32, gear: Joint) -> PreparedJoint {
    let first = gear_partner(gear.partners.x);
    let second = gear_partner(gear.partners.y);
    return PreparedJoint(
        JointRow(first.moment_a, gear.body_a, second.moment_a, gear.body_b, vec3(0.0), slot),
        JointFrames(
            vec4(first.moment_b, 0.0), vec4(second.moment_b, 0.0),
            vec3(0.0), vec4(0.0),
            first.axis, 0.0,
            second.axis, 0.0,
        ),
    );
}

// The caps on a body's speed and on its spin. They matter only for a dynamic body.
fn caps_of(body: u32) -> vec2f {
    if body == NONE {
        return vec2(tick.max_speed, tick.max_spin);
    }
    let properties = dynamics_at(body);
    return vec2(min(properties.max_speed, tick.max_speed), spin_cap(properties));
}

// Returns the row with its dynamic bodies named by their places in its group.
fn with_members(row: JointRow, places: u32) -> JointRow {
    let is_dynamic = vec2(has(row.tag, ROW_A_DYNAMIC), has(row.tag, ROW_B_DYNAMIC));
    let handles = select(vec2(row.body_a, row.body_b), unpacked_places(places) | vec2(MEMBER), is_dynamic);
    return JointRow(row.lever_a, handles.x, row.lever_b, handles.y, row.gap, row.tag);
}

fn run(item: u32) {
    let slot = listed_joints_at(item);
    let joint = joints_at(slot);
    if !is_solved(slot, joint) {
        set_joint_states_is_listed(slot, 0u);
        log_at_rest(RESTING_JOINT, slot);
        return;
    }
    var prepared = prepare_joint(slot, joint);
    if JOINT_EXTRAS & (joint.kind == JOINT_GEAR) {
        prepared = prepare_gear(slot, joint);
    }

    var index: u32;
    if GROUPED && joint_constraints_places(item) != NONE {
        let constraint = joint_constraints_at(item);
        index = bucket_rows_joints(constraint.bucket).x + constraint.rank;
        prepared.row = with_members(prepared.row, constraint.places);
    } else if has(joint_states_flags(slot), JOINT_IN_ZONE) {
        // The row lies in no bucket, so that only its zone solves it.
        index = tick.joint_slots + take_place(GROUPED_JOINTS);
    } else {
        index = joint_bucket_start(joint.bucket) + take_place(JOINT_SIZES + joint.bucket);
    }
    let kept = take_place(KEPT_JOINTS);
    set_kept_joints(kept, slot);
    set_joint_places(kept, index);

    let caps_a = caps_of(joint.body_a);
    let caps_b = caps_of(joint.body_b);
    if JOINT_EXTRAS {
        prepared.frames.max_spin_a = caps_a.y;
        prepared.frames.max_spin_b = caps_b.y;
        prepared.frames.coordinates = joint_states_coordinates(slot);
        prepared.frames.targets = joint_states_targets(slot);
        set_joint_frames(slot, prepared.frames);
        set_load(slot, vec3(0.0), vec3(0.0));
    }
    set_joint_rows(index, prepared.row);
    set_pulls(index, JointImpulses(joint_states_linear(slot), 0u, vec3(0.0), caps_a.x, vec3(0.0), caps_b.x));
}
