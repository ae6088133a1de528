// Puts meshes where their bodies are. One invocation is one of Bevy's mesh inputs: it reads that input's follower and
// the body's poses, and overwrites the input's transform. For motion vectors it also gives the input a previous
// transform.

struct Params {
    followers: u32,
    frame: u32,
    // One if `previous_inputs` has an element for each input at its end, which Bevy does not use.
    has_previous_inputs: u32,
}

struct Follower {
    in_body: mat3x4f,
    // One more than the slot of the body, or zero for a mesh that follows none.
    slot_plus_one: u32,
}

// Bevy's `MeshInputUniform`.
struct MeshInput {
    world_from_local: mat3x4f,
    lightmap_and_flags: vec3u,
    previous_input_index: u32,
    mesh_and_skin: vec4u,
    material: u32,
    timestamp: u32,
    rest: array<u32, 6>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> current: array<TalusTransform>;
@group(0) @binding(2) var<storage> previous: array<TalusTransform>;
@group(0) @binding(3) var<storage> followers: array<Follower>;
@group(0) @binding(4) var<storage, read_write> inputs: array<MeshInput>;
@group(0) @binding(5) var<storage, read_write> previous_inputs: array<mat3x4f>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.followers || followers[id.x].slot_plus_one == 0u {
        return;
    }
    let follower = followers[id.x];
    let slot = follower.slot_plus_one - 1u;
    // The mesh of a body that is disabled, or has had no tick yet, stays where it is.
    let body = current_pose(slot);
    if body.flags == 0u {
        return;
    }
    inputs[id.x].world_from_local = world_from_local(body, follower.in_body);
    inputs[id.x].previous_input_index = TALUS_NONE;
    if params.has_previous_inputs == 1u {
        let index = arrayLength(&previous_inputs) - 1u - id.x;
        previous_inputs[index] = world_from_local(previous_pose(slot), follower.in_body);
        inputs[id.x].previous_input_index = index;
        inputs[id.x].timestamp = params.frame;
    }
}
