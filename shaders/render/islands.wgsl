// Finds the islands, and the solver colours of each body's contacts, for `render/tints`.
//
// One invocation is a joint slot or a manifold slot. It reads `joint_states` or `manifolds`, and the bodies'
// `transforms`. It writes `claims`, which here is the renderer's own buffer: it joins its two bodies in the union-find
// forest, and a manifold adds its colour to those that both bodies use.

#import common/counts
#import common/for_all
#import common/forest
#import render/camera
#import types/contact
#import types/joint

#column read manifolds: Manifold
#column read joint_states: JointState
#uniform joint_slots: u32

fn item_count() -> u32 {
    return joint_slots + count(MANIFOLD_SLOTS);
}

fn is_dynamic(body: u32) -> bool {
    return body != NONE && has(transforms[body].flags, TALUS_DYNAMIC);
}

// A static or kinematic body does not hold an island together.
fn link(a: u32, b: u32) {
    if is_dynamic(a) && is_dynamic(b) {
        join(a, b);
    }
}

fn run(item: u32) {
    if item < joint_slots {
        let state = joint_states_at(item);
        if (state.flags & (JOINT_IN_USE | JOINT_BROKEN)) == JOINT_IN_USE {
            link(state.body_a, state.body_b);
        }
        return;
    }
    let manifold = manifolds_at(item - joint_slots);
    if has(manifold.flags, MANIFOLD_POINTS) {
        link(manifold.body_a, manifold.body_b);
        atomicOr(&claims[manifold.body_a].used, 1u << manifold.color);
        atomicOr(&claims[manifold.body_b].used, 1u << manifold.color);
    }
}
