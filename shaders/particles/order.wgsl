// The three ways in which a particle is numbered:
//   index   its place in `particles`, which is in the order of creation
//   rank    its place once the particles are sorted by their buckets in the grid
//   slot    its place in the working state of a substep
//
// The slots of fluid and grains are their ranks, so that neighbours lie close together in memory. The slots of any
// other set are its indices. A fabric needs that, because its links name particles by index.
#import particles/status

// This has the index of the particle at each rank.
#buffer read order: array<u32>

// The index of the particle in a slot.
fn particle_in_slot(slot: u32) -> u32 {
    // A set that is not sorted may have only a stub for `order`, which must not be loaded.
    if has(set_params.flags, SET_SORTED) {
        return order[slot];
    }
    return slot;
}

// The slot of the particle at a rank. Only a set that searches for neighbours has ranks, and of those only a fabric,
// for which FABRIC is on, has slots that differ from them.
fn slot_of_rank(rank: u32) -> u32 {
    if FABRIC {
        return order[rank];
    }
    return rank;
}
