// The entry point of a kernel that is no part of a tick. Like `common/for_each` it calls the kernel's `run` for each of
// its `item_count` items, but it does not test the tick's predicate.

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var item = id.x; item < item_count(); item += groups.x * GROUP_SIZE) {
        run(item);
    }
}
