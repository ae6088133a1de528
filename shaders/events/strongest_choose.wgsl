// One invocation. It reads and clears the histogram in `selection`, and writes byte `launch.index` of the weakest key
// to keep: see `events/strongest`.
#import events/strongest

@compute @workgroup_size(1)
fn main() {
    let is_first_byte = launch.index == 0u;
    var weakest = select(selection.weakest, vec3(0u), is_first_byte);
    var wanted = select(selection.wanted, tick.strongest_hits, is_first_byte);
    // From the highest value down, all the hits of a value are kept until one value has as many as are still wanted.
    // The count for the value zero is never read or cleared, because zero is chosen if no other value is.
    var chosen = 0u;
    for (var value = 255u; value > 0u; value--) {
        let hit_count = atomicExchange(&selection.histogram[value], 0u);
        if chosen == 0u {
            let has_enough = hit_count >= wanted;
            chosen = select(0u, value, has_enough);
            wanted -= select(hit_count, 0u, has_enough);
        }
    }
    weakest |= select(vec3(0u), vec3(chosen << current_bit()), component_mask(current_word()).xyz);
    selection.weakest = weakest;
    selection.wanted = wanted;
}
