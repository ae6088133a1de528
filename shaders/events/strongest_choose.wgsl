// One workgroup, with an invocation for each value of a byte. It reads and clears the histogram in `selection`, and
// writes byte `launch.index` of the weakest key to keep: see `events/strongest`.
#import events/strongest

const VALUES: u32 = 256u;

// For each value, the number of hits that have that value or a higher one.
var<workgroup> at_or_above: array<u32, VALUES>;

@compute @workgroup_size(VALUES)
fn main(@builtin(local_invocation_index) value: u32) {
    let is_first_byte = launch.index == 0u;
    let weakest = select(selection.weakest, vec3(0u), is_first_byte);
    let wanted = select(selection.wanted, tick.strongest_hits, is_first_byte);
    let own_hits = atomicExchange(&selection.histogram[value], 0u);
    // Every invocation has to read the selection before one of them writes it.
    column_barrier();

    // This is a prefix sum from the highest value down, which doubles its reach in each round.
    var total = own_hits;
    for (var reach = 1u; reach < VALUES; reach *= 2u) {
        at_or_above[value] = total;
        workgroupBarrier();
        total += select(0u, at_or_above[min(value + reach, VALUES - 1u)], value + reach < VALUES);
        workgroupBarrier();
    }

    // All the hits of the higher values are kept, and those of the chosen value make up the rest. If there are too few
    // hits for that, zero is chosen.
    let above = total - own_hits;
    if above < wanted && (total >= wanted || value == 0u) {
        let byte = select(vec3(0u), vec3(value << current_bit()), component_mask(current_word()).xyz);
        selection.weakest = weakest | byte;
        selection.wanted = wanted - above;
    }
}
