// The entry point of most kernels. It calls the kernel's `run` for each of its `item_count` items, if the tick's
// predicate is set. This is a grid-stride loop, so the size of the dispatch changes the speed and never the result.
#import common/due_items

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let items = due_items(invocation);
    var item = id.x;
    if item >= items {
        return;
    }
    // The loop tests its condition at the end, because a software driver runs the rest of a loop's body, masked, after
    // a break.
    loop {
        run(item);
        item += groups.x * GROUP_SIZE;
        if item >= items {
            break;
        }
    }
}
