// One invocation per manifold and per joint slot. Finds the islands, and each body's solver colours, in claims of the renderer's own.

#import common/for_all
#import common/forest
#import render/camera
#import types/contact
#import types/joint

var<storage> manifolds: array<Manifold>;
var<storage> joint_states: array<JointState>;
var<uniform> joint_slots: u32;

fn item_count() -> u32 {
    return joint_slots + count(MANIFOLD_SLOTS);
}

fn is_dynamic(body: u32) -> bool {
    return body != NONE && has(transforms[body].flags, TALUS_DYNAMIC);
}

fn link(a: u32, b: u32) {
    if is_dynamic(a) && is_dynamic(b) {
        join(a, b);
    }
}

fn run(item: u32) {
    if item < joint_slots {
        let state = joint_states[item];
        link(select(NONE, state.body_a, (state.flags & (JOINT_IN_USE | JOINT_BROKEN)) == JOINT_IN_USE), state.body_b);
        return;
    }
    let m = manifolds[item - joint_slots];
    if has(m.flags, MANIFOLD_POINTS) {
        link(m.body_a, m.body_b);
        atomicOr(&claims[m.body_a].used, 1u << m.color);
        atomicOr(&claims[m.body_b].used, 1u << m.color);
    }
}
