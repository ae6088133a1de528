// What the kernels that build the rest index share.
#import common/tick
#import types/rest

#buffer read_write rest_spans: array<RestSpan>

// A key with more items than this is left out of the index, and what it names is woken by a pass over the whole world.
// That costs a small multiple of the key's own items, and keeps a sleeping pile from queueing at one word here.
fn max_items_of_a_key() -> u32 {
    return tick.rest_index_capacity / 16u + MIN_WAKE_TASKS * WAKE_TASK_LENGTH;
}
