// Binds the tick's counters as a uniform, for a kernel that only reads them. A uniform takes none of the eight storage
// bindings that WebGPU guarantees.
#import common/tick

#uniform counts: array<vec4u, COUNTER_COUNT / 4u>

const COUNTERS_ARE_ATOMIC = false;

fn count(counter: u32) -> u32 {
    return counts[counter / 4u][counter % 4u];
}
