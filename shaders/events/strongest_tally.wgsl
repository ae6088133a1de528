// One invocation per hit. Counts byte `launch.index` of the keys that match the bytes chosen so far.
#import common/for_counted
#import events/strongest

fn item_count() -> u32 {
    return rankable_hits();
}

fn run(item: u32) {
    let key = key_of(all_hits[item]);
    let word = launch.index / 4u;
    let earlier_words = select(vec3(0u), vec3(NONE), vec3(0u, 1u, 2u) < vec3(word));
    let chosen = select(earlier_words, vec3(0xffffff00u << byte_shift()), vec3(0u, 1u, 2u) == vec3(word));
    if all(((key ^ selection.weakest) & chosen) == vec3(0u)) {
        atomicAdd(&selection.tally[extractBits(key[word], byte_shift(), 8u)], 1u);
    }
}
