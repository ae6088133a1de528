// Reads the plan of the mechanisms, which `src/stages/zones/plan.rs` describes and writes.
#import types/zone

#texture read plan: Texel

// One mechanism: how much it has of everything, and where that lies.
struct Mechanism {
    joint_count: u32,
    link_count: u32,
    node_count: u32,
    block_count: u32,
    level_count: u32,
    // These four are where the tables of its structure start in the plan.
    joints: u32,
    links: u32,
    blocks: u32,
    levels: u32,
    // Where the slots of its joints start in the plan. Those of its links follow.
    slots: u32,
    // Where its part of the workspace starts.
    workspace: u32,
}

// A joint of a mechanism. Its nodes follow each other.
struct PlannedJoint {
    first_node: u32,
    node_count: u32,
    // Whether other joints, or the world, also connect its two bodies.
    is_in_loop: bool,
    // The links that are its bodies a and b. A body that is not dynamic is NONE.
    links: vec2u,
}

fn planned(address: u32) -> vec4u {
    return plan_at(address).words;
}

// The plan begins with an *entry* for each joint slot.
fn entry_of_joint(slot: u32) -> vec4u {
    return planned(slot);
}

fn is_in_mechanism(entry: vec4u) -> bool {
    return entry.x != NONE;
}

// The index of the entry's joint among those of its mechanism.
fn index_in_mechanism(entry: vec4u) -> u32 {
    return entry.w;
}

fn mechanism_of(entry: vec4u) -> Mechanism {
    let counts = planned(entry.x);
    let tables = planned(entry.x + 2u);
    return Mechanism(
        counts.x, counts.y, counts.z, counts.w, planned(entry.x + 1u).x,
        tables.x, tables.y, tables.z, tables.w,
        entry.y, entry.z,
    );
}

// What one solve of the mechanism costs, in contact rows.
fn cost_of_mechanism(entry: vec4u) -> u32 {
    return planned(entry.x + 1u).y;
}

fn slot_of_joint(mechanism: Mechanism, joint: u32) -> u32 {
    return planned(mechanism.slots + joint).x;
}

fn slot_of_link(mechanism: Mechanism, link: u32) -> u32 {
    return planned(mechanism.slots + mechanism.joint_count + link).x;
}

fn planned_joint(mechanism: Mechanism, joint: u32) -> PlannedJoint {
    let words = planned(mechanism.joints + joint);
    return PlannedJoint(words.x, words.y & 0xffffu, words.y > 0xffffu, words.zw);
}
