// As `common/for_each`, for a kernel that is no part of a tick.

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var item = id.x; item < item_count(); item += groups.x * GROUP_SIZE) {
        run(item);
    }
}
