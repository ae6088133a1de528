// One invocation per hit in `all_hits`. If the hit's key begins with the bytes chosen so far, it counts byte
// `launch.index` of the key: see `events/strongest`.
//
// Reads the hit and the chosen bytes. Writes the histogram in `selection`.
#import common/for_counted
#import events/strongest

fn item_count() -> u32 {
    return rankable_hits();
}

fn run(item: u32) {
    let key = key_of(all_hits[item]);
    let word = current_word();
    // The mask of the chosen bytes covers the earlier words, and the higher bytes of this one.
    let words = vec3(0u, 1u, 2u);
    let earlier_words = select(vec3(0u), vec3(0xffffffffu), words < vec3(word));
    let chosen_mask = select(earlier_words, vec3(0xffffff00u << current_bit()), words == vec3(word));
    if all(((key ^ selection.weakest) & chosen_mask) == vec3(0u)) {
        atomicAdd(&selection.histogram[extractBits(key[word], current_bit(), 8u)], 1u);
    }
}
