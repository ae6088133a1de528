// The entry point of a kernel that is dispatched indirectly, with one invocation for each of its `item_count` items.
// This loop cannot stride as `common/for_each` does, because on Direct3D 12 an indirect dispatch may read zero in
// `num_workgroups`.
#import common/due_items

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let item = id.y * (ROW_GROUPS * GROUP_SIZE) + id.x;
    if item < due_items(invocation) {
        run(item);
    }
}
