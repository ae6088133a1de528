// The entry point of a kernel whose work comes in turns, each of which has to see the last one's results: colours, or
// rounds. It calls `run` for the items in `span_of` each turn that `launch.index` names and `due_turns` has a bit for.
// Only with IN_TURN can that be more than one, and the dispatch must then be a single workgroup.
// No span goes past the kernel's `item_count`.
#import common/due_items

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let items = due_items(lane);
    var due = due_turns() & ((2u << (launch.index / LAST_TURN)) - (1u << (launch.index % LAST_TURN)));
    loop {
        let turn = countTrailingZeros(due) % LAST_TURN;
        let span = min(span_of(turn), vec2(items * u32(due != 0u)));
        var item = span.x + id.x;
        // Tested at the foot, as in `common/for_each`.
        if item < span.y {
            loop {
                run(item, turn);
                item += groups.x * GROUP_SIZE;
                if item >= span.y {
                    break;
                }
            }
        }
        due &= due - 1u;
        if !IN_TURN || due == 0u {
            break;
        }
        if IN_TURN {
            storageBarrier();
        }
    }
}
