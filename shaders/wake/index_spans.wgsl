// One invocation per key of the rest index, between the two runs of `wake/index_items`. Reads how many items the key
// has, and writes where its span starts. It clears the size, which the second run counts up again.
#import common/counters
#import common/for_each
#import wake/index_keys

fn item_count() -> u32 {
    return arrayLength(&rest_spans);
}

fn run(key: u32) {
    let size = atomicExchange(&rest_spans[key].size, 0u);
    if size > max_items_of_a_key() {
        rest_spans[key].start = NONE;
    } else if size > 0u {
        rest_spans[key].start = atomicAdd(&counters[INDEXED_ITEMS], size);
    }
}
