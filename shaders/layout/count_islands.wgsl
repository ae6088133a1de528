// One invocation per active body, once the islands have been joined. Counts a dynamic body into its island, and into
// the mean volume that sets the size of the tiles. If `launch.mode` is one, it limits an island's Jacobi set too.
//
// Reads the body's flags, claims and dynamics. Writes its membership, its island's size and the counters. Invocation i
// also clears the tiles that are numbered i, of which there are at most as many as there are active bodies.
#import common/counters
#import common/for_each
#import common/forest
#import common/state
#import layout/clusters
#import layout/tile_size

#column read listed_bodies: u32
#column read bodies: Body
#column read dynamics: Dynamics
// This has a word for each world of a batch, which is one if the world has particles. It may stop short of the last.
#buffer read particle_worlds: array<u32>

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn has_particles(world: u32) -> bool {
    return world < arrayLength(&particle_worlds) && particle_worlds[world] == 1u;
}

// Counts a body's contacts without a colour into its island, and returns whether that now has too many. Those that won
// a colour in this tick are counted with them.
fn overfills_jacobi_set(slot: u32, island: u32) -> bool {
    if launch.mode == 0u || atomicLoad(&claims[slot].load) == 0u || !fits(island) {
        return false;
    }
    let rows = atomicLoad(&claims[slot].used) / ONE_CANDIDATE;
    return atomicAdd(&clusters[island].members, rows) + rows > ISLAND_JACOBI_ROWS;
}

fn run(item: u32) {
    for (var family = ISLAND_FAMILY + 1u; family < GROUP_FAMILIES; family++) {
        atomicStore(&clusters[cluster_index(family, item)].size, 0u);
        atomicStore(&clusters[cluster_index(family, item)].members, 0u);
    }
    let slot = listed_bodies_at(item);
    let flags = bodies_flags(slot);
    var island = NONE;
    if has(flags, BODY_DYNAMIC) && is_awake(flags) {
        island = cluster_index(ISLAND_FAMILY, root_of(slot));
        // The kernel for islands has no bindings to spare for gears and general joints, and leaves particles no turn
        // between its substeps. An island that has to do with any of these therefore counts as too large.
        let is_unsupported = has(atomicLoad(&claims[slot].votes), VOTE_UNGROUPED) || has_particles(world_of(slot));
        let is_excluded = is_unsupported || overfills_jacobi_set(slot, island);
        let rank = add_to_size(island, select(1u, ISLAND_CAPACITY + 1u, is_excluded));
        atomicStore(&memberships[slot].ranks[ISLAND_FAMILY], rank);
        atomicAdd(&counters[DYNAMIC_BODIES], 1u);
        atomicAdd(&counters[VOLUME_STEPS], volume_steps(dynamics_at(slot)));
    }
    memberships[slot].clusters = vec4(island, NONE, NONE, NONE);
}
