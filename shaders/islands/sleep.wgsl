// One invocation per active body, after the vote. Puts the body to sleep if all its island's bodies are ready or one
// was told to sleep, unless the island has VOTE_NEVER. That comes from a body that never sleeps, a running motor, a
// moving kinematic body, a conveyor, or a joint that has just broken.
//
// Reads the votes at the island's root. Writes the body's flags, stores that root as its island, and clears its
// `Trend`, which records how its velocity has drifted while it was slow.
#import common/counts
#import common/for_each
#import common/forest
#import common/state
#import types/body

#column read listed_bodies: u32
#column read_write bodies: Body
#column read_write trends: Trend

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let flags = bodies_flags(slot);
    let root = root_of(slot);
    let votes = atomicLoad(&claims[root].votes);
    let island_sleeps = !has(votes, VOTE_NEVER) && (has(votes, VOTE_SLEEP_REQUESTED) || !has(votes, VOTE_RESTLESS));
    if island_sleeps && has(flags, BODY_DYNAMIC) && is_awake(flags) {
        let on_particles = select(0u, BODY_ON_PARTICLES, has(atomicLoad(&claims[slot].votes), VOTE_COUPLED));
        set_bodies_flags(slot, (flags & ~BODY_ON_PARTICLES) | on_particles | BODY_ASLEEP | BODY_SLEPT);
        set_bodies_island(slot, root);
        set_trends(slot, Trend());
    }
}
