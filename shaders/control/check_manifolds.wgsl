// Reserves slots for the tick's new manifolds, freed slots first, or stalls the tick if the table is too small. It runs
// as one invocation, reads and writes the counters, and writes `launches` and `sizes`.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 1u {
        let recycled = min(count(WANTED_MANIFOLDS), count(FREE_MANIFOLDS));
        let slots = count(MANIFOLD_SLOTS) + count(WANTED_MANIFOLDS) - recycled;
        if slots > tick.manifold_capacity {
            stall(PHASE_CONTACTS);
        } else {
            set_count(RECYCLED_MANIFOLDS, recycled);
            set_count(FREE_MANIFOLDS, count(FREE_MANIFOLDS) - recycled);
            set_count(MANIFOLD_SLOTS, slots);
        }
    }
    write_launches();
}
