// Draws joints, from `joints`, `joint_states` and `anchors`. One instance is a joint slot. Of its 22 vertices, 8 are a
// path from body to anchor to anchor to body, 6 a cross for each anchor's frame, and 2 the force.

#import render/line
#import types/joint

#column read joint_states: JointState
#column read anchors: Anchor
#column read joints: Joint

const FIRST_FRAME_A_VERTEX = 8u;
const FIRST_FRAME_B_VERTEX = 14u;
const FIRST_FORCE_VERTEX = 20u;

const JOINT_COLOR = vec3(0.0, 1.0, 1.0);
const FORCE_COLOR = vec3(1.0, 0.25, 0.0);

// The pose of an anchor in this frame. An anchor without a body is fixed in the world.
fn anchor_frame(body: u32, anchor: Anchor) -> TalusTransform {
    if body == NONE {
        return TalusTransform(seen_from(camera.origin, anchor.cell, anchor.point), TALUS_PRESENT, anchor.rotation);
    }
    let pose = transforms[body];
    return TalusTransform(talus_place(pose, anchor.point), TALUS_PRESENT, compose(pose.rotation, anchor.rotation));
}

// Where the line to an anchor starts. The world has no origin to draw, so its line has no length.
fn body_origin(body: u32, anchor: vec3f) -> vec3f {
    if body == NONE {
        return anchor;
    }
    return transforms[body].position;
}

@vertex
fn main_vertex(@builtin(instance_index) slot: u32, @builtin(vertex_index) vertex: u32) -> LineVertex {
    let state = joint_states_at(slot);
    let joint = joints_at(slot);
    // A slot that is not in use may name bodies that have no transform.
    if !is_in_shown_world(slot) || (state.flags & (JOINT_IN_USE | JOINT_BROKEN)) != JOINT_IN_USE {
        return LineVertex(HIDDEN, JOINT_COLOR);
    }
    let a = anchor_frame(state.body_a, anchors_at(2u * slot));
    let b = anchor_frame(state.body_b, anchors_at(2u * slot + 1u));
    let is_shown = has(camera.layers, LAYER_JOINTS);

    if vertex >= FIRST_FORCE_VERTEX {
        // The state holds the force summed over a tick, which is an impulse.
        let end = b.position + state.force * (f32(vertex % 2u) * camera.force_scale / camera.dt);
        return line_vertex(end, FORCE_COLOR, has(camera.layers, LAYER_JOINT_FORCES));
    }
    if vertex >= FIRST_FRAME_B_VERTEX {
        return line_vertex(cross_point(b.position, b.rotation, vertex - FIRST_FRAME_B_VERTEX), JOINT_COLOR, is_shown);
    }
    if vertex >= FIRST_FRAME_A_VERTEX {
        return line_vertex(cross_point(a.position, a.rotation, vertex - FIRST_FRAME_A_VERTEX), JOINT_COLOR, is_shown);
    }

    let origin_a = body_origin(state.body_a, a.position);
    let origin_b = body_origin(state.body_b, b.position);
    var path = array(origin_a, a.position, b.position, origin_b);
    if joint.kind == JOINT_PULLEY {
        // A pulley's path is its rope, which runs over two points that are fixed in the world.
        let wheel_a = seen_from(camera.origin, joint.cell_a, joint.offset_a);
        let wheel_b = seen_from(camera.origin, joint.cell_b, joint.offset_b);
        path = array(a.position, wheel_a, wheel_b, b.position);
    }
    // Line n runs from point n to point n + 1. The fourth line has no length.
    return line_vertex(path[min((vertex + 1u) / 2u, 3u)], JOINT_COLOR, is_shown);
}
