// One invocation per active body, once the islands have been joined. Counts the body into its island, with its need
// and its request.
//
// Reads the body's flags and dynamics. Writes its own marks, and the `zone_claims` of its island's root.
#import common/counts
#import common/for_each
#import common/state
#import zones/claims
#import zones/needs
#import types/body

#column read listed_bodies: u32
#column read bodies: Body
#column read dynamics: Dynamics

fn item_count() -> u32 {
    return count(LISTED_BODIES) * has_contact_needs();
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    if !has(bodies_flags(slot), BODY_DYNAMIC) || !is_awake(bodies_flags(slot)) {
        return;
    }
    let island = root_of(slot);
    let need = atomicLoad(&zone_claims[slot].need);
    let most_counted = select(MAX_WHOLE_ISLAND, MAX_REQUESTED_ISLAND, tick.has_requests == 1u);
    if atomicLoad(&zone_claims[island].island_size) <= most_counted {
        atomicAdd(&zone_claims[island].island_size, 1u);
    }
    if need > atomicLoad(&zone_claims[island].island_need) {
        atomicMax(&zone_claims[island].island_need, need);
    }
    if dynamics_solver_iterations(slot) > 0u {
        atomicOr(&zone_claims[slot].marks, MARK_REQUESTS);
    }
    if dynamics_solver_iterations(slot) > request_of(island) {
        atomicMax(&zone_claims[island].island_request, dynamics_solver_iterations(slot));
    }
}
