// How many sweeps a zone gets.
//
// One workgroup sweeps a zone, so the time that a pass takes grows with the zone's cost times its sweeps. A zone
// gets the sweeps that it needs as far as a budget for that product allows, and none if that would be too few to help.
#import zones/claims

// The budgets of a zone that nobody has asked for, and of one that a body has asked for.
const BUDGET: u32 = 16384u;
const REQUESTED_BUDGET: u32 = 65536u;
// The same for the solves of its mechanisms, of which a sweep may need several.
const ATTEMPT_BUDGET: u32 = 65536u;
const MAX_ATTEMPTS: u32 = 6u;
const MIN_SWEEPS: u32 = 4u;
const MIN_REQUESTED_SWEEPS: u32 = 2u;
// Over-relaxed sweeps carry a load in proportion to the square of their number. Contacts can be stiffer by this
// multiple of that square and still be damped, but by no more than the second multiple of the number itself.
const STIFFENING_PER_SQUARED_SWEEP: f32 = 0.12;
const STIFFENING_PER_SWEEP: f32 = 2.0;
// A stiffer contact would overlap so little that it kept opening, and a wall would never stop rocking.
const MAX_STIFFENING: f32 = 64.0;

// Counting stops once no budget would do for the zone whose root is `root`, or all the contacts of a pile would queue
// at one word.
fn is_affordable(root: u32) -> bool {
    return atomicLoad(&zone_claims[root].cost) <= REQUESTED_BUDGET;
}

// Counts an item of one of the zone's lists, which adds `cost` to a sweep.
fn count_item(root: u32, list: u32, cost: u32) {
    if is_affordable(root) {
        atomicAdd(&zone_claims[root].cost, cost);
        atomicAdd(&zone_claims[root].sizes[list], 1u);
    }
}

fn stiffening_by(sweeps: u32) -> f32 {
    return f32(sweeps) * min(STIFFENING_PER_SQUARED_SWEEP * f32(sweeps), STIFFENING_PER_SWEEP);
}

fn need_of(root: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&zone_claims[root].zone_need));
}

// This is zero unless `root` is that of a zone with contacts.
fn sweeps_of(root: u32) -> u32 {
    if atomicLoad(&zone_claims[root].sizes[CONTACT_LIST]) == 0u {
        return 0u;
    }
    let request = atomicLoad(&zone_claims[root].zone_request);
    let need = need_of(root);
    let for_need = u32(ceil(max(sqrt(need / STIFFENING_PER_SQUARED_SWEEP), need / STIFFENING_PER_SWEEP)));
    let least = select(MIN_SWEEPS, MIN_REQUESTED_SWEEPS, request > 0u);
    let affordable = select(BUDGET, REQUESTED_BUDGET, request > 0u) / atomicLoad(&zone_claims[root].cost);
    return select(0u, min(max(max(for_need, request), least), affordable), affordable >= least);
}

fn stiffening_of(root: u32, sweeps: u32) -> f32 {
    let wanted = max(need_of(root), stiffening_by(atomicLoad(&zone_claims[root].zone_request)));
    return clamp(min(wanted, stiffening_by(sweeps)), 1.0, MAX_STIFFENING);
}

fn attempts_of(cost: u32, sweeps: u32) -> u32 {
    return clamp(ATTEMPT_BUDGET / (cost * sweeps), 1u, MAX_ATTEMPTS);
}

fn heaviest_of(root: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&zone_claims[root].heaviest));
}

fn joint_load_of(root: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&zone_claims[root].joint_load));
}
