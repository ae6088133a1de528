// The bodies that a joint acts on.
#import common/state
#import types/body
#import types/joint

#column read joints: Joint
#column read_write bodies: Body

// Each once, and NONE in the other places. Only a gear has more than two.
fn members_of(joint: Joint) -> vec4u {
    if joint.kind != JOINT_GEAR {
        return vec4(joint.body_a, joint.body_b, NONE, NONE);
    }
    let first = vec2(joints_at(joint.partners.x).body_a, joints_at(joint.partners.x).body_b);
    let second = vec2(joints_at(joint.partners.y).body_a, joints_at(joint.partners.y).body_b);
    return vec4(first, select(second, vec2(NONE), (second == first.xx) | (second == first.yy)));
}

fn flags_or_none(body: u32) -> u32 {
    if body == NONE {
        return 0u;
    }
    return bodies_flags(body);
}

fn flags_of(members: vec4u) -> vec4u {
    return vec4(flags_or_none(members.x), flags_or_none(members.y), flags_or_none(members.z), flags_or_none(members.w));
}

fn have(flags: vec4u, any_of: u32) -> vec4<bool> {
    return (flags & vec4(any_of)) != vec4(0u);
}
