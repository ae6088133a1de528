// The functions that src/gpu/work_counters.rs makes a kernel call. An invocation counts in private variables and
// reports once, as it returns, because with an atomic at every load SwiftShader needs tens of gigabytes to compile a
// kernel.

// The totals of one stage. The bytes are a 64-bit sum in two words.
struct WorkCounters {
    low_bytes: atomic<u32>,
    high_bytes: atomic<u32>,
    max_iterations: atomic<u32>,
    // The rest is for src/gpu/traffic.rs. These are the stage's totals, in the order of `traffic/keys`.
    traffic: array<atomic<u32>, 4>,
    // These are the same counts for the dispatch that is being tallied.
    dispatch_traffic: array<atomic<u32>, 4>,
    // The accesses that the dispatch has made, which may be more than its log has room for.
    accesses: atomic<u32>,
}

#buffer read_write work_counters: WorkCounters
var<private> work_bytes: u32;
var<private> work_iterations: u32;

fn work_count_bytes(bytes: u32) {
    work_bytes += bytes;
}

fn work_count_iteration() {
    work_iterations++;
}

fn work_report() {
    let low_bytes_before = atomicAdd(&work_counters.low_bytes, work_bytes);
    let has_carry = low_bytes_before > ~work_bytes;
    if has_carry {
        atomicAdd(&work_counters.high_bytes, 1u);
    }
    atomicMax(&work_counters.max_iterations, work_iterations);
}
