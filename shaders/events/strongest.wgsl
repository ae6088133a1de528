// Picks the `tick.strongest_hits` strongest hits of a tick, by radix selection.
//
// A hit's key is three words: its impulse, and then its two shapes. No two keys are equal, so the choice never depends
// on the order of the list. The key of the weakest hit to keep is found a byte at a time, from the most significant.
// For byte `launch.index`, `events/strongest_histogram` builds a histogram and `events/strongest_choose` picks the
// value. Then `events/strongest_keep` copies the hits whose keys are no less.
#import common/counters
#import types/gameplay

#buffer read all_hits: array<Hit>
#buffer read_write selection: Selection

const BYTES_PER_WORD: u32 = 4u;

// No hit is ranked unless all of them fit their list, since which ones did fit is a matter of chance.
fn rankable_hits() -> u32 {
    let hit_count = count(ALL_HITS);
    return select(0u, hit_count, hit_count <= arrayLength(&all_hits));
}

// The bits of a positive float sort as the float does. The shapes are inverted, so that lower slots win a tie.
fn key_of(hit: Hit) -> vec3u {
    return vec3(bitcast<u32>(hit.impulse), ~hit.a, ~hit.b);
}

// Returns which word of the key holds the current byte.
fn current_word() -> u32 {
    return launch.index / BYTES_PER_WORD;
}

// Returns the lowest bit of the current byte within its word.
fn current_bit() -> u32 {
    return 24u - 8u * (launch.index % BYTES_PER_WORD);
}
