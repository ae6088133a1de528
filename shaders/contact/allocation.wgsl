// Hands out the manifold slots that `control/check_manifolds` has set aside for this tick.
#import common/counters
#import common/sizes
#import types/contact

#column read free_manifolds: u32

// Returns a slot from the free list while those last, and then a slot that has never been used.
fn take_manifold() -> u32 {
    let place = take_place(ALLOCATED_MANIFOLDS);
    if place < sizes.recycled_manifolds {
        return free_manifolds_at(sizes.first_recycled + place);
    }
    return sizes.first_new_manifold + place;
}
