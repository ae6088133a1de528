// One invocation per queued pair with a concave shape. It reads the pair's shapes and motion and the top of the concave
// shape's tree, and writes a subtree task for each subtree of height SUBTREE_HEIGHT that the convex shape can reach.
//
// Every pair has a first task, even an empty one, at the pair's own place in the queue. Its others are linked to that.
#import common/counters
#import common/for_counted
#import concave/reach

#column read queues: u32
#column read_write subtree_tasks: SubtreeTask

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

// The counter of tasks runs past the capacity, so that the host learns the true need.
fn store_task(place: u32, task: SubtreeTask) {
    if place < tick.subtree_task_capacity {
        set_subtree_tasks(place, task);
    }
}

fn new_task(pair_index: u32, first_leaf: u32, ordinal: u32) -> SubtreeTask {
    return SubtreeTask(pair_index, first_leaf, ordinal, NONE, NONE, NONE);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(QUEUE_CONCAVE, item));
    let local = local_pair_of(kept_pairs_at(index));
    let concave = concave_in(local);
    let swept = swept_bounds_of(concave, swept_box_of(local));
    let task_height = min(SUBTREE_HEIGHT, concave.height);

    // A task is stored once the place of the next is known.
    var place = item;
    var task = new_task(index, NONE, 0u);
    var task_count = 0u;
    var leaf = 0u;
    var height = concave.height;
    loop {
        let hit = reaches_node(swept, node_bounds(concave, height, leaf));
        if hit && height == task_height {
            if task.first_leaf != NONE {
                task.next = sizes.concave_pairs + take_place(EXTRA_SUBTREE_TASKS);
                store_task(place, task);
                place = task.next;
            }
            task = new_task(index, leaf, task_count);
            task_count++;
        }
        advance_traversal(&leaf, &height, hit && height > task_height, concave.height);
        if leaf >= concave.leaves {
            break;
        }
    }
    store_task(place, task);
    if task_count > TASKS_PER_MERGE {
        set_count(HAS_MANY_TASKS, 1u);
    }
}
