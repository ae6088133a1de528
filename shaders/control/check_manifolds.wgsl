// Reserves slots for the tick's new manifolds, freed slots first, or stalls the tick if the table is too small. It
// also stalls a tick that may need zones and has been recorded without. One
// invocation does that, and the workgroup then does what `control/launch` does. It reads and writes the counters, and
// writes `launches` and `sizes`.
#import control/launches

@compute @workgroup_size(LAUNCHED_COUNTERS)
fn main(@builtin(local_invocation_index) invocation: u32) {
    if invocation == 0u && count(RUNNING) == 1u {
        let recycled = min(count(WANTED_MANIFOLDS), count(FREE_MANIFOLDS));
        let slots = count(MANIFOLD_SLOTS) + count(WANTED_MANIFOLDS) - recycled;
        let needs_zones = count(HAS_OVERLOADS) | count(OVERLOADS) | tick.has_requests;
        if slots > tick.manifold_capacity || needs_zones > tick.has_zones {
            stall(PHASE_CONTACTS);
        } else {
            set_count(RECYCLED_MANIFOLDS, recycled);
            set_count(FREE_MANIFOLDS, count(FREE_MANIFOLDS) - recycled);
            set_count(MANIFOLD_SLOTS, slots);
        }
    }
    write_launches(invocation);
}
