// One invocation per listed joint. Keeps it listed if it has an awake body to move, and then writes its
// row in its lane.
#import common/counters
#import common/for_each
#import common/load
#import common/position
#import common/speed
#import constraint/joint_bodies
#import types/scratch

#column read listed_joints: u32
#column write joint_rows: JointRow
#column write joint_frames: JointFrames
#column read anchors: Anchor
#column read dynamics: Dynamics
#column read_write pulls: Pull
#column read_write joint_states: JointState
#column read_write kept_joints: u32
// Where each of those has its row.
#column read_write joint_places: u32

// An anchor in the world.
struct Placed {
    body: Body,
    point: vec3f,
    lever: vec3f,
    frame: vec4f,
}

struct Setting {
    row: JointRow,
    frames: JointFrames,
}

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn placed(slot: u32, anchor: Anchor) -> Placed {
    var body = Body(anchor.cell, 0u, vec3(0.0), 0u, IDENTITY, anchor.point, 0.0);
    if slot != NONE {
        body = bodies_at(slot);
    }
    let point = rotate(body.rotation, anchor.point);
    return Placed(body, point, point - body.arm, compose(body.rotation, anchor.rotation));
}

fn setting_of(slot: u32, joint: Joint) -> Setting {
    let a = placed(joint.body_a, anchors_at(2u * slot));
    let b = placed(joint.body_b, anchors_at(2u * slot + 1u));
    let yields = select(0u, ROW_A_DYNAMIC, has(a.body.flags, BODY_DYNAMIC)) | select(0u, ROW_B_DYNAMIC, has(b.body.flags, BODY_DYNAMIC));
    let ropes = mat2x3(a.point - from_origin(a.body, joint.cell_a, joint.offset_a), b.point - from_origin(b.body, joint.cell_b, joint.offset_b));
    return Setting(
        JointRow(a.lever, joint.body_a, b.lever, joint.body_b, between(a.body, b.body) + (b.point - a.point), slot | yields),
        JointFrames(a.frame, b.frame, vec3(0.0), vec4(0.0), ropes[0], 0.0, ropes[1], 0.0),
    );
}

// The axis of one of a gear's joints, and the moments of a unit impulse along that about its bodies a and b.
fn gear_side(slot: u32) -> mat3x3f {
    let joint = joints_at(slot);
    let setting = setting_of(slot, joint);
    let row = setting.row;
    let axis = rotate(setting.frames.frame_a, vec3(0.0, 0.0, 1.0));
    if joint.kind == JOINT_PRISMATIC {
        return mat3x3(axis, cross(row.lever_a + row.gap, axis), cross(row.lever_b, axis));
    }
    return mat3x3(axis, axis, axis);
}

// See `train_of`.
fn gear_setting(slot: u32, gear: Joint) -> Setting {
    let a = gear_side(gear.partners.x);
    let b = gear_side(gear.partners.y);
    return Setting(
        JointRow(a[1], gear.body_a, b[1], gear.body_b, vec3(0.0), slot),
        JointFrames(vec4(a[2], 0.0), vec4(b[2], 0.0), vec3(0.0), vec4(0.0), a[0], 0.0, b[0], 0.0),
    );
}

// The caps on a body's speed and on its spin. They matter only for a dynamic one.
fn caps_of(body: u32) -> vec2f {
    if body == NONE {
        return vec2(tick.max_speed, tick.max_spin);
    }
    let d = dynamics_at(body);
    return vec2(min(d.max_speed, tick.max_speed), spin_cap(d));
}

fn is_broken(slot: u32) -> bool {
    return has(joint_states_flags(slot), JOINT_BROKEN);
}

fn run(item: u32) {
    let slot = listed_joints_at(item);
    let joint = joints_at(slot);
    let flags = flags_of(members_of(joint));
    let is_gear = JOINT_EXTRAS & (joint.kind == JOINT_GEAR);
    let is_whole = joint.kind != JOINT_NONE && !is_broken(slot) && !(is_gear && (is_broken(joint.partners.x) || is_broken(joint.partners.y)));
    if !is_whole || any(have(flags, BODY_DEAD | BODY_DISABLED)) || !any(have(flags, BODY_DYNAMIC) & !have(flags, BODY_ASLEEP)) {
        set_joint_states_is_listed(slot, 0u);
        return;
    }
    let kept = take_place(KEPT_JOINTS);
    let place = tick.joint_starts[joint.lane / 4u][joint.lane % 4u] + take_place(JOINT_SIZES + joint.lane);
    set_kept_joints(kept, slot);
    set_joint_places(kept, place);

    var setting = setting_of(slot, joint);
    if is_gear {
        setting = gear_setting(slot, joint);
    }
    let caps_a = caps_of(joint.body_a);
    let caps_b = caps_of(joint.body_b);
    if JOINT_EXTRAS {
        setting.frames.max_spin_a = caps_a.y;
        setting.frames.max_spin_b = caps_b.y;
        setting.frames.coordinates = joint_states_coordinates(slot);
        setting.frames.targets = joint_states_targets(slot);
        set_joint_frames(slot, setting.frames);
        set_joint_states_force(slot, vec3(0.0));
        set_joint_states_torque(slot, vec3(0.0));
    }
    set_joint_rows(place, setting.row);
    set_pulls(place, Pull(joint_states_linear(slot), 0u, vec3(0.0), caps_a.x, vec3(0.0), caps_b.x));
}
