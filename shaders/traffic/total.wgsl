// One invocation, after a dispatch's accesses have been tallied. Reads the dispatch's counts, writes them into its
// stage's totals, and readies the counters for the next dispatch.
#import traffic/keys

// Returns a count of the dispatch, and resets it. If the log was too short, it is a sample, and the count is scaled up.
fn take_count(index: u32) -> u32 {
    let counted = atomicExchange(&work_counters.dispatch_traffic[index], 0u);
    let accesses = atomicLoad(&work_counters.accesses);
    let scale = f32(accesses) / f32(arrayLength(&access_log));
    return select(counted, u32(f32(counted) * scale), accesses > arrayLength(&access_log));
}

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&work_counters.traffic[SECTORS], take_count(SECTORS));
    atomicAdd(&work_counters.traffic[LINES], take_count(LINES));
    atomicAdd(&work_counters.traffic[MEMORY_SECTORS], take_count(MEMORY_SECTORS));
    atomicMax(&work_counters.traffic[HOTTEST_ADDRESS], take_count(HOTTEST_ADDRESS));
    atomicStore(&work_counters.accesses, 0u);
}
