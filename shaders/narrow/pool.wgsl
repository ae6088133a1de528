// The slots that `control/check_manifolds` has set aside for this tick.
#import common/counters
#import types/contact

var<storage> free_manifolds: array<u32>;

fn take_manifold() -> u32 {
    let place = take_place(ALLOCATED_MANIFOLDS);
    if place < count(RECYCLED_MANIFOLDS) {
        return free_manifolds[count(FREE_MANIFOLDS) + place];
    }
    return count(MANIFOLD_SLOTS) - count(WANTED_MANIFOLDS) + place;
}
