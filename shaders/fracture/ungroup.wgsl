// One invocation per active body, if anything breaks. Makes the body a group of its own: see `fracture/relief`.
//
// Reads the active list. Writes the body's relief, and its parent in the forest, which the islands are done with.
#import common/counts
#import common/for_counted
#import types/fracture
#import types/scratch

#column read listed_bodies: u32
#buffer read_write claims: array<Claims>
#buffer read_write reliefs: array<Relief>

fn item_count() -> u32 {
    return count(ALL_RELIEVED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    atomicStore(&claims[slot].parent, 0u);
    atomicStore(&reliefs[slot].fraction, 0u);
    atomicStore(&reliefs[slot].flags, 0u);
    atomicStore(&reliefs[slot].mass[0], 0u);
    atomicStore(&reliefs[slot].mass[1], 0u);
    atomicStore(&reliefs[slot].last_breaking, NONE);
    atomicStore(&reliefs[slot].speed_at_stake, 0u);
}
