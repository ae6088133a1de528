// The items that a kernel of the wake stage looks at.
//
// The *rest index* lists the sleeping bodies, their shapes and joints, and the dormant pairs, under the key of their
// island. The candidates are what it has under the keys that have been asked for, and all that has come to rest since
// it was built. Without an index, or if the keys lead to much of the world, every item is a candidate. Each candidate
// is put to the same test either way, so the index changes how long waking takes, and not what wakes.
#import common/counters
#import common/for_counted
#import common/sizes
#import types/rest

#column read rest_items: u32
#column read wake_tasks: RestEntry
#column read rest_log: RestEntry
#buffer read_write wake_marks: array<atomic<u32>>

// Returns the item with a place among the candidates, or NONE.
fn candidate_item(place: u32) -> u32 {
    if place < sizes.task_candidates {
        let task = wake_tasks_at(place / WAKE_TASK_LENGTH);
        let index = task.value + place % WAKE_TASK_LENGTH;
        if index >= task.end {
            return NONE;
        }
        return rest_items_at(index);
    }
    let in_log = place - sizes.task_candidates;
    if in_log < sizes.logged_items {
        return rest_log_value(in_log);
    }
    return resting_item(RESTING_PAIR, sizes.indexed_pairs + (in_log - sizes.logged_items));
}

// Returns the slot or index that an invocation is to look at, or NONE if its candidate is not of this kind.
fn candidate(place: u32, kind: u32) -> u32 {
    if sizes.wakes_by_index == 0u {
        return place;
    }
    let item = candidate_item(place);
    return select(NONE, extractBits(item, 0u, ITEM_INDEX_BITS), item != NONE && (item >> ITEM_INDEX_BITS) == kind);
}

// An item can be among the candidates more than once. This is true for only one invocation, which is to wake it.
fn is_first_to_wake(kind: u32, index: u32) -> bool {
    if sizes.wakes_by_index == 0u {
        return true;
    }
    let of_earlier_kinds = vec3(RESTING_BODY, RESTING_SHAPE, RESTING_JOINT) < vec3(kind);
    let first_mark = dot(vec3(tick.body_slots, tick.leaf_count, tick.joint_slots), vec3u(of_earlier_kinds));
    return atomicExchange(&wake_marks[first_mark + index], tick_stamp()) != tick_stamp();
}
