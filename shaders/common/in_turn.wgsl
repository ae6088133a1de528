// The entry point of a kernel whose work comes in turns, each of which has to see the results of the turn before. A
// turn is a round of the colouring, or a level of the refit.
//
// `launch.index` holds the first turn of this dispatch, plus `LAST_TURN` times the last. The kernel supplies:
// - `due_turns()`, a mask with a bit for each turn that has work;
// - `span_of(turn)`, the first item of a turn and the end of its items, which is clamped to `item_count()`;
// - `run(item, turn)`.
//
// A dispatch can take more than one turn only if `IN_TURN` is set. It must then be a single workgroup, so that a
// barrier can separate the turns.
#import common/due_items

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let items = due_items(invocation);
    let first_turn = launch.index % LAST_TURN;
    let last_turn = launch.index / LAST_TURN;
    var due = due_turns() & ((2u << last_turn) - (1u << first_turn));
    loop {
        let turn = countTrailingZeros(due) % LAST_TURN;
        let span = min(span_of(turn), vec2(items * u32(due != 0u)));
        var item = span.x + id.x;
        // The loop tests its condition at the end, for the reason given in `common/for_each`.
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
            column_barrier();
        }
    }
}
