// One invocation per key that has been asked for. Reads the key's span of the rest index, and writes it to `wake_tasks`
// in pieces of equal length, so that the items of a large island are woken in parallel. If they are too many, it notes
// in the counters that the stage has to go over the whole world.
#import common/counters
#import common/for_each
#import types/rest

#column read wake_keys: RestEntry
#buffer read_write rest_spans: array<RestSpan>
#column write wake_tasks: RestEntry

// One invocation may have to write all the tasks, so this bounds its work.
const MAX_WAKE_TASKS: u32 = 16384u;

fn item_count() -> u32 {
    return count(WAKE_KEYS) * count(HAS_REST_INDEX);
}

fn run(item: u32) {
    let key = wake_keys_value(item);
    // A slot may be newer than the index.
    if key >= arrayLength(&rest_spans) {
        return;
    }
    let start = rest_spans[key].start;
    let size = atomicLoad(&rest_spans[key].size);
    let task_count = (size + WAKE_TASK_LENGTH - 1u) / WAKE_TASK_LENGTH;
    let first_task = atomicAdd(&counters[WAKE_TASKS], task_count);
    let room = min(tick.rest_index_capacity / ITEMS_PER_WAKE_TASK + MIN_WAKE_TASKS, MAX_WAKE_TASKS);
    if start == NONE || first_task + task_count > room {
        set_count(HAS_REST_INDEX, 0u);
        return;
    }
    for (var task = 0u; task < task_count; task++) {
        set_wake_tasks(first_task + task, RestEntry(start + task * WAKE_TASK_LENGTH, start + size, vec2(0u)));
    }
}
