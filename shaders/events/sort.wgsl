// One invocation per entry of a list of events, in pass `launch.index` of a merge sort. The list consists of sorted
// runs, at first of one entry each, and a pass merges each SORT_WAYS of them into one. An entry's place in the new run
// is the number of entries that go before it, which it finds by a binary search of each of the other runs.
//
// Reads the list or its spare, as FROM_SPARE says, and writes the other. The joined file supplies `item_count`,
// `key_at(index)` and `move_entry(index, place)`.
#import common/counts
#import common/for_each
#import types/gameplay

// Counts the entries of a run whose keys are less than `key`, or with `counts_ties` no greater.
fn entries_before(key: vec2u, first: u32, end: u32, counts_ties: bool) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        let other = key_at(middle);
        let is_before = (other.x < key.x) | ((other.x == key.x) & (other.y < key.y + u32(counts_ties)));
        low = select(low, middle + 1u, is_before);
        high = select(middle, high, is_before);
    }
    return low - first;
}

fn run(item: u32) {
    let run_length = 1u << (countTrailingZeros(SORT_WAYS) * launch.index);
    let own_run = item - item % run_length;
    let first_run = own_run - (item / run_length % SORT_WAYS) * run_length;
    let key = key_at(item);
    var place = first_run + (item - own_run);
    var first = first_run;
    for (var way = 0u; way < SORT_WAYS && first < item_count(); way++) {
        if first != own_run {
            place += entries_before(key, first, min(first + run_length, item_count()), first < own_run);
        }
        first += run_length;
    }
    move_entry(item, place);
}
