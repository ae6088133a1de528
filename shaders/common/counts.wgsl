// The counters, for a kernel that only reads them. As a uniform they take none of its eight storage bindings.
#import common/tick

var<uniform> counts: array<vec4u, COUNTER_COUNT / 4u>;

const COUNTERS_ARE_ATOMIC = false;

fn count(counter: u32) -> u32 {
    return counts[counter / 4u][counter % 4u];
}
