// One invocation per active body, after the solver. Keeps the water from throwing a very light body.
//
// The lift on a ball of foam is a hundred times its weight, but it cannot rise any faster than the water makes way. The
// lift itself must not be limited, since a buoy may hold up a heavy chain. So the solver gets all of it, and what it has
// added to the speed of a body that nothing held back is taken off here.
//
// Reads the body's uplift. Writes its velocity.
#import common/counts
#import common/for_each
#import types/body
#import types/water

#column read listed_bodies: u32
#column read uplifts: Uplift
#column read_write motions: Motion

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let uplift = uplifts_at(slot);
    if any(uplift.gain != vec3(0.0)) {
        let up = normalize(uplift.gain);
        let velocity = motions_linear(slot);
        let excess = clamp(dot(velocity, up) - uplift.top_speed, 0.0, length(uplift.gain));
        set_motions_linear(slot, velocity - up * excess);
    }
}
