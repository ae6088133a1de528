// An instance of 22 vertices per joint slot: a line from body to anchor to anchor to body, each anchor's frame, and its force.

#import render/line
#import types/joint

var<storage> joint_states: array<JointState>;
#sheet anchors: Anchor
#sheet joints: Joint

const LINK = vec3(0.0, 1.0, 1.0);
const FORCE = vec3(1.0, 0.25, 0.0);

fn frame_of(body: u32, anchor: Anchor) -> TalusTransform {
    if body == NONE {
        return TalusTransform(seen_from(camera.origin, anchor.cell, anchor.point), TALUS_PRESENT, anchor.rotation);
    }
    return TalusTransform(talus_place(transforms[body], anchor.point), TALUS_PRESENT, compose(transforms[body].rotation, anchor.rotation));
}

// Where the line to an anchor starts. The world has no origin to draw, so its line has no length.
fn origin_of(body: u32, anchor: vec3f) -> vec3f {
    if body == NONE {
        return anchor;
    }
    return transforms[body].position;
}

@vertex
fn from_eye(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> End {
    let state = joint_states[slot];
    let joint = joints_at(slot);
    // A slot that is not in use may name bodies that have no transform.
    if !is_shown(slot) || (state.flags & (JOINT_IN_USE | JOINT_BROKEN)) != JOINT_IN_USE {
        return End(NOWHERE, LINK);
    }
    var a = frame_of(state.body_a, anchors_at(2u * slot));
    let b = frame_of(state.body_b, anchors_at(2u * slot + 1u));
    if vertex >= 20u {
        let end = b.position + state.force * (f32(vertex % 2u) * camera.force_scale / camera.dt);
        return end_at(end, FORCE, has(camera.layers, LAYER_JOINT_FORCES));
    }
    var path = array(origin_of(state.body_a, a.position), a.position, b.position, origin_of(state.body_b, b.position), b.position);
    if joint.kind == JOINT_PULLEY {
        path = array(a.position, seen_from(camera.origin, joint.cell_a, joint.offset_a), seen_from(camera.origin, joint.cell_b, joint.offset_b), b.position, b.position);
    }
    if vertex >= 14u {
        a = b;
    }
    let end = select(path[min((vertex + 1u) / 2u, 3u)], cross_at(a.position, a.rotation, (vertex + 4u) % 6u), vertex >= 8u);
    return end_at(end, LINK, has(camera.layers, LAYER_JOINTS));
}
