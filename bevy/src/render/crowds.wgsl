// Makes an instance for each member of a crowd that any camera or light can see. One invocation is a member: it reads
// the body's poses and the views. It writes an instance, and counts it in the arguments of the draw.

// Bevy's `MeshUniform`.
struct Instance {
    world_from_local: mat3x4f,
    previous_world_from_local: mat3x4f,
    // The first eight numbers of the matrix that turns normals, and then the ninth.
    normal_matrix: mat2x4f,
    last_of_normal_matrix: f32,
    flags: u32,
    lightmap: vec2u,
    rest: array<vec4u, 2>,
}

struct Params {
    // Its transform is the mesh's in a member's body, which is a scale.
    shared_instance: Instance,
    // The centre and the radius of a ball round the mesh, in a member's body.
    bounds: vec4f,
    members: u32,
    views: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> current: array<TalusTransform>;
@group(0) @binding(2) var<storage> previous: array<TalusTransform>;
@group(0) @binding(3) var<storage> member_slots: array<u32>;
// The planes of each view but the far one. They face inward.
@group(0) @binding(4) var<storage> views: array<array<vec4f, 5>>;
@group(0) @binding(5) var<storage, read_write> instances: array<Instance>;
// The second word is the number of instances.
@group(0) @binding(6) var<storage, read_write> arguments: array<atomic<u32>, 5>;

// A workgroup counts its instances here, and then takes room for them all with one atomic addition.
var<workgroup> group_count: atomic<u32>;
var<workgroup> group_start: u32;

fn is_in_any_view(center: vec3f, radius: f32) -> bool {
    var is_seen = false;
    for (var view = 0u; view < params.views && !is_seen; view++) {
        is_seen = true;
        for (var side = 0u; side < 5u; side++) {
            is_seen &= dot(views[view][side].xyz, center) + views[view][side].w + radius >= 0.0;
        }
    }
    return is_seen;
}

fn instance_at(slot: u32, body: TalusTransform) -> Instance {
    var instance = params.shared_instance;
    let in_body = instance.world_from_local;
    instance.world_from_local = world_from_local(body, in_body);
    instance.previous_world_from_local = world_from_local(previous_pose(slot), in_body);
    let x = talus_rotate(body.rotation, vec3(1.0 / in_body[0].x, 0.0, 0.0));
    let y = talus_rotate(body.rotation, vec3(0.0, 1.0 / in_body[1].y, 0.0));
    let z = talus_rotate(body.rotation, vec3(0.0, 0.0, 1.0 / in_body[2].z));
    instance.normal_matrix = mat2x4f(vec4(x, y.x), vec4(y.yz, z.xy));
    instance.last_of_normal_matrix = z.z;
    return instance;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) invocation: u32) {
    var slot = TALUS_NONE;
    if id.x < params.members {
        slot = member_slots[id.x];
    }
    let body = current_pose(slot);
    let is_drawn = body.flags != 0u && is_in_any_view(talus_place(body, params.bounds.xyz), params.bounds.w);
    var place = 0u;
    if is_drawn {
        place = atomicAdd(&group_count, 1u);
    }
    workgroupBarrier();
    if invocation == 0u {
        group_start = atomicAdd(&arguments[1], atomicLoad(&group_count));
    }
    workgroupBarrier();
    if is_drawn {
        instances[group_start + place] = instance_at(slot, body);
    }
}
