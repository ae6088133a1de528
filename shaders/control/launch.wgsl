// One invocation. Sizes the indirect dispatches that follow.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    write_launches();
}
