// Sizes the indirect dispatches that follow. It runs as one workgroup, with an invocation for each counter that sizes
// one. It reads the counters, and writes `launches` and `sizes`.
#import control/launches

@compute @workgroup_size(LAUNCHED_COUNTERS)
fn main(@builtin(local_invocation_index) invocation: u32) {
    write_launches(invocation);
}
