// Copies one buffer into another, as growth, rollbacks and the exchange with the user's buffers need. One invocation is
// 16 bytes: it reads `old_contents` and writes `grown`. If `launch.mode` is one, the rest of `grown` is zeroed.
//
// A copy command would also run from a stale encoder, and undo newer ticks. A kernel obeys the tick's predicate.
#import common/counts
#import common/for_each

#buffer read old_contents: array<vec4u>
#buffer read_write grown: array<vec4u>

fn item_count() -> u32 {
    let clears_tail = bool(launch.mode);
    return select(arrayLength(&old_contents), arrayLength(&grown), clears_tail);
}

fn run(item: u32) {
    let old_length = arrayLength(&old_contents);
    grown[item] = select(vec4(0u), old_contents[min(item, old_length - 1u)], item < old_length);
}
