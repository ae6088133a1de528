// The copies that a mechanism keeps of what its joints' columns say. The kernel that solves zones has no bindings to
// spare for those columns. `address` is always that of a joint in the workspace.
#import common/tick
#import joints/mechanism/rows

// What a pass needs of a joint, apart from its row, its frames and its axes.
struct JointConstants {
    // Only its kind, its locks, its ratio and its number of axes are filled in.
    joint: Joint,
    // The greatest linear and angular impulse that it can give in a tick.
    strength: vec2f,
    // The greater of its dynamic bodies' caps on speed, and on spin.
    caps: vec2f,
}

// Whether the joint is solved in this tick. An earlier plan may have left anything in the texel, so it has the stamp
// twice. No other texel has a word and its complement.
fn is_present(address: u32) -> bool {
    return all(workspace_at(address + STAMP).words.xy == vec2(tick_stamp(), ~tick_stamp()));
}

fn put_joint(address: u32, row: JointRow, constants: JointConstants) {
    let joint = constants.joint;
    set_workspace(address + STAMP, Texel(vec4(tick_stamp(), ~tick_stamp(), row.body_a, row.body_b)));
    set_workspace(address + KIND, Texel(vec4(joint.kind, joint.locks, bitcast<u32>(joint.ratio), joint.axis_count)));
    put(address + CAPS, vec4(constants.strength, constants.caps));
    put_matrix(address + ROW, mat3x3(row.lever_a, row.lever_b, row.gap));
}

// The slots of the joint's bodies a and b.
fn copied_bodies(address: u32) -> vec2u {
    return workspace_at(address + STAMP).words.zw;
}

fn copied_row(address: u32) -> JointRow {
    let vectors = fetch_matrix(address + ROW);
    let bodies = copied_bodies(address);
    return JointRow(vectors[0], bodies.x, vectors[1], bodies.y, vectors[2], 0u);
}

fn copied_constants(address: u32) -> JointConstants {
    let words = workspace_at(address + KIND).words;
    var joint: Joint;
    joint.kind = words.x;
    joint.locks = words.y;
    joint.ratio = bitcast<f32>(words.z);
    joint.axis_count = words.w;
    return JointConstants(joint, fetch(address + CAPS).xy, fetch(address + CAPS).zw);
}

// The spring and the gains are left out, since GAINS has what they come to.
fn put_settings(place: RowPlace, settings: JointAxis) {
    put(place.node + SETTINGS + place.index, vec4(settings.lower, settings.upper, settings.rest, settings.goal));
    put_of_row(place, FLAGS, f32(settings.flags));
    put_of_row(place, MAX_FORCES, min(settings.max_force, FAR));
}

fn copied_settings(place: RowPlace) -> JointAxis {
    let values = fetch(place.node + SETTINGS + place.index);
    let flags = u32(fetch_of_row(place, FLAGS));
    let max_force = fetch_of_row(place, MAX_FORCES);
    return JointAxis(values.x, values.y, flags, max_force, vec2(0.0), values.z, values.w, vec3(0.0));
}
