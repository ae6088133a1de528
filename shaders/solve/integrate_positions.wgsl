// One invocation per loose body, between the two passes of a substep. Moves the body by one substep: see
// `solve/advance`.
//
// Reads the body's motion and delta rotation, and writes both.
#import solve/advance
#import solve/loose_bodies

fn advance(slot: u32) {
    integrate_position(slot);
}
