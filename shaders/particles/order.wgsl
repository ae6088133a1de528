// Fluid and grains are worked on in the order of the grid, and all else in its own.
#import particles/status

#buffer read order: array<u32>

// The particle that is worked on in a slot.
fn particle_in(slot: u32) -> u32 {
    // A set that is not sorted has only a stub for `order`.
    if has(set_params.flags, SET_SORTED) {
        return order[slot];
    }
    return slot;
}

// The slot of the particle that has a rank in the grid. FABRIC is on for a fabric.
fn slot_at(rank: u32) -> u32 {
    if FABRIC {
        return order[rank];
    }
    return rank;
}
