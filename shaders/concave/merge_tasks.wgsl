// One invocation per subtree task, in round `launch.index`. A large body on a fine mesh has thousands of tasks, which
// are therefore merged as a tree. In each round, every TASKS_PER_MERGE-th task of those that are left takes over the
// tasks up to the next such. `concave/combine` merges the last few.
//
// Reads and merges those tasks' triangle contacts. Writes the merged list to the first task, and unlinks the others.
#import common/counts
#import common/for_counted
#import concave/task_lists

fn item_count() -> u32 {
    return count(SUBTREE_TASKS);
}

fn run(item: u32) {
    let ordinal = subtree_tasks_ordinal(item);
    let merged_bits = countTrailingZeros(TASKS_PER_MERGE) * (launch.index + 1u);
    if ordinal % (1u << merged_bits) != 0u {
        return;
    }
    var end = item;
    for (var taken = 0u; taken < TASKS_PER_MERGE && end != NONE; taken++) {
        end = subtree_tasks_next(end);
    }
    // The last merge is always left to `concave/combine`, so that further rounds change nothing.
    if ordinal == 0u && end == NONE {
        return;
    }
    let list = merge_tasks(item, end);
    set_subtree_tasks_first_triangle_contact(item, list.first);
    set_subtree_tasks_last_triangle_contact(item, list.last);
    set_subtree_tasks_next(item, end);
}
