// The bodies that a joint acts on. A gear acts on up to four, and any other joint on two.
#import common/state
#import types/body
#import types/joint

#column read joints: Joint
#column read_write bodies: Body

// Lists each body once. NONE fills the other places, and also stands for the world.
fn joint_bodies(joint: Joint) -> vec4u {
    if joint.kind != JOINT_GEAR {
        return vec4(joint.body_a, joint.body_b, NONE, NONE);
    }
    let first = vec2(joints_at(joint.partners.x).body_a, joints_at(joint.partners.x).body_b);
    let second = vec2(joints_at(joint.partners.y).body_a, joints_at(joint.partners.y).body_b);
    let is_repeated = (second == first.xx) | (second == first.yy);
    return vec4(first, select(second, vec2(NONE), is_repeated));
}

fn flags_or_zero(body: u32) -> u32 {
    if body == NONE {
        return 0u;
    }
    return bodies_flags(body);
}

fn flags_of_bodies(slots: vec4u) -> vec4u {
    return vec4(flags_or_zero(slots.x), flags_or_zero(slots.y), flags_or_zero(slots.z), flags_or_zero(slots.w));
}

// Applies `has` to each of four sets of flags.
fn each_has(flags: vec4u, any_of: u32) -> vec4<bool> {
    return (flags & vec4(any_of)) != vec4(0u);
}
