// What it means for a body to be in a zone.
#import constraint/overload
#import zones/budget
#import types/body

#column read dynamics: Dynamics

fn is_allotted(root: u32) -> bool {
    return has(marks_of(root), MARK_ALLOTTED);
}

fn next_place(root: u32, list: u32) -> u32 {
    return atomicAdd(&zone_claims[root].places[list], 1u);
}

// How many times as heavy as a body the heaviest of its zone is, or the load of an overloaded joint there if that is
// more.
fn contrast_in_zone(body: u32, root: u32) -> f32 {
    return max(heaviest_of(root), joint_load_of(root)) * dynamics_inverse_mass(body);
}

// Keeps the body out of the layout's groups, and tells `solve/store` whether it may be bearing a heavy load.
fn vote_in_zone(body: u32, root: u32) {
    let burdened = select(0u, VOTE_BURDENED, contrast_in_zone(body, root) >= HEAVY_RATIO);
    atomicOr(&claims[body].votes, VOTE_UNGROUPED | VOTE_UNTILED | burdened);
}
