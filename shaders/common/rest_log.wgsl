// The two lists that keep the rest index complete: see `wake/candidates`. One has the items that have come to rest
// since the index was built, and the other the keys that are to be looked up. If either is full, the index is given up.
#import common/counters
#import types/rest

#column write rest_log: RestEntry
#column write wake_keys: RestEntry

// Each list has room for at least this many.
fn rest_list_length() -> u32 {
    return tick.body_slots / BODIES_PER_LOG_ENTRY + MIN_LOG_ENTRIES;
}

fn log_at_rest(kind: u32, slot: u32) {
    if tick.keeps_rest_index == 1u {
        let place = take_place(LOGGED_ITEMS);
        if place < rest_list_length() {
            set_rest_log(place, RestEntry(resting_item(kind, slot), 0u, vec2(0u)));
        } else {
            set_count(HAS_REST_INDEX, 0u);
        }
    }
}

fn list_wake_key(key: u32) {
    if tick.keeps_rest_index == 1u {
        let place = take_place(WAKE_KEYS);
        if place < rest_list_length() {
            set_wake_keys(place, RestEntry(key, 0u, vec2(0u)));
        } else {
            set_count(HAS_REST_INDEX, 0u);
        }
    }
}
