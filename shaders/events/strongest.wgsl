// Picks the strongest hits of a tick by radix selection: byte by byte, the key of the weakest one to keep.
// A key is the impulse and then the shapes, so no two are equal and the choice never depends on an order.
#import common/counters
#import types/gameplay

#buffer read all_hits: array<Hit>
#buffer read_write selection: Selection

// None if they did not all fit their list, since which of them did is a matter of chance.
fn rankable_hits() -> u32 {
    let hits = count(ALL_HITS);
    return select(0u, hits, hits <= arrayLength(&all_hits));
}

fn key_of(hit: Hit) -> vec3u {
    return vec3(bitcast<u32>(hit.impulse), ~hit.a, ~hit.b);
}

// Of byte `launch.index`, counted from the most significant.
fn byte_shift() -> u32 {
    return 24u - 8u * (launch.index % 4u);
}
