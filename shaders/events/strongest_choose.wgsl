// One invocation. Chooses byte `launch.index` of the weakest key to keep.
#import events/strongest

@compute @workgroup_size(1)
fn main() {
    var weakest = select(selection.weakest, vec3(0u), launch.index == 0u);
    var wanted = select(selection.wanted, tick.strongest_hits, launch.index == 0u);
    var chosen = 0u;
    for (var byte = 255u; byte > 0u; byte--) {
        let hits = atomicExchange(&selection.tally[byte], 0u);
        if chosen == 0u {
            chosen = select(0u, byte, hits >= wanted);
            wanted -= select(hits, 0u, hits >= wanted);
        }
    }
    weakest |= select(vec3(0u), vec3(chosen << byte_shift()), lane_mask(launch.index / 4u).xyz);
    selection.weakest = weakest;
    selection.wanted = wanted;
}
