// Places each shape, and lists it for each frustum that it may be seen in. One invocation is a shape slot: it reads the
// shape, its body's transform and its last instance. It writes the new instance, its entries in the lists, and the
// counts of instances in the lists' arguments.
//
// A million shapes of ten meshes would make a million atomic additions to ten words. So a workgroup first counts its
// own shapes in shared memory, and then reserves their entries with one addition a mesh. Meshes share the counters, or
// buckets, by their number. The highest mesh of a bucket owns it, and the shapes of any other reserve their own
// entries.
#import common/math
#import types/draw_lists
#import types/public

#uniform culling: Culling
#buffer read transforms: array<TalusTransform>
#buffer read drawn_shapes: array<DrawnShape>
#buffer read drawn_meshes: array<DrawnMesh>
#buffer read frusta: array<CullingPlanes>
#buffer read_write instances: array<TalusInstance>
#buffer read_write list_entries: array<u32>
#buffer read_write draw_arguments: array<array<atomic<u32>, 5>>

// A workgroup has one invocation for each bucket.
const BUCKETS: u32 = 256u;
// The word of a draw's arguments that holds its number of instances.
const INSTANCE_COUNT: u32 = 1u;

// One more than the mesh that owns each bucket.
var<workgroup> owners: array<atomic<u32>, BUCKETS>;
var<workgroup> bucket_sizes: array<atomic<u32>, BUCKETS>;
// The first of the entries that have been reserved for each bucket.
var<workgroup> bucket_starts: array<u32, BUCKETS>;

fn placed(shape: DrawnShape, last: TalusInstance) -> TalusInstance {
    let body = transforms[shape.body];
    if shape.mesh_plus_one == 0u || body.flags == 0u {
        return TalusInstance();
    }
    let position = body.position + rotate(body.rotation, shape.position);
    let rotation = compose(body.rotation, shape.rotation);
    let is_new = last.flags == 0u || last.reserved != shape.stamp;
    return TalusInstance(
        position,
        body.flags,
        rotation,
        shape.scale,
        shape.body,
        select(last.position, position + culling.origin_shift, is_new),
        shape.stamp,
        select(last.rotation, rotation, is_new),
        shape.user_data,
        shape.body_user_data,
    );
}

// A box is culled if all of it is behind one plane. `axes` are its half edges.
fn may_be_seen(frustum: u32, slot: u32, center: vec3f, axes: mat3x3f, margin: f32) -> bool {
    let world = frusta[frustum].world;
    var is_seen = world == NONE || world == slot % culling.worlds;
    for (var side = 0u; side < 6u; side++) {
        let plane = frusta[frustum].planes[side];
        let reach = dot(abs(plane.xyz * axes), vec3(1.0)) + margin;
        is_seen &= dot(plane.xyz, center) + plane.w + reach >= 0.0;
    }
    return is_seen;
}

// Returns the first of `count` new entries in a list.
fn reserve(frustum: u32, mesh: u32, count: u32) -> u32 {
    return atomicAdd(&draw_arguments[frustum * culling.meshes + mesh][INSTANCE_COUNT], count);
}

// Returns the place of an invocation's entry in its list, if it has one. The whole workgroup has to call this.
fn take_entry(frustum: u32, mesh: u32, has_entry: bool, invocation: u32) -> u32 {
    let bucket = mesh % BUCKETS;
    let is_in_bucket = has_entry && atomicLoad(&owners[bucket]) == mesh + 1u;
    var place = 0u;
    if is_in_bucket {
        place = atomicAdd(&bucket_sizes[bucket], 1u);
    } else if has_entry {
        place = reserve(frustum, mesh, 1u);
    }
    workgroupBarrier();
    let size = atomicExchange(&bucket_sizes[invocation], 0u);
    if size > 0u {
        bucket_starts[invocation] = reserve(frustum, atomicLoad(&owners[invocation]) - 1u, size);
    }
    workgroupBarrier();
    return place + select(0u, bucket_starts[bucket], is_in_bucket);
}

fn list_shape(slot: u32, invocation: u32) {
    var shape = DrawnShape();
    var instance = TalusInstance();
    if slot < culling.shape_slots {
        shape = drawn_shapes[slot];
        instance = placed(shape, instances[slot]);
        instances[slot] = instance;
    }
    let is_drawn = instance.flags != 0u;
    let number = max(shape.mesh_plus_one, 1u) - 1u;
    let mesh = drawn_meshes[number];
    let center = instance.position + rotate(instance.rotation, shape.center);
    let turn = rotation_matrix(instance.rotation);
    let axes = mat3x3f(turn[0] * shape.half_size.x, turn[1] * shape.half_size.y, turn[2] * shape.half_size.z);

    atomicStore(&owners[invocation], 0u);
    atomicStore(&bucket_sizes[invocation], 0u);
    workgroupBarrier();
    if is_drawn {
        atomicMax(&owners[number % BUCKETS], number + 1u);
    }
    workgroupBarrier();
    for (var frustum = 0u; frustum < culling.frusta; frustum++) {
        let is_listed = is_drawn && may_be_seen(frustum, slot, center, axes, mesh.margin);
        let place = take_entry(frustum, number, is_listed, invocation);
        if is_listed && place < mesh.room {
            list_entries[frustum * culling.entries + mesh.first_entry + place] = slot;
        }
    }
}

@compute @workgroup_size(BUCKETS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    for (var first = group.x * BUCKETS; first < culling.shape_slots; first += groups.x * BUCKETS) {
        list_shape(first + invocation, invocation);
    }
}
