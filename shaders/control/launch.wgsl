// Sizes the indirect dispatches that follow. It runs as one invocation, reads the counters, and writes `launches` and
// `sizes`.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    write_launches();
}
