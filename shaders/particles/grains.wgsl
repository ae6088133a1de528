// One invocation per grain that makes this pass. Sums the contacts of `particles/contact` with its neighbours.
//
// Friction that answers only the slip of one step lets a slope creep. So each grain also keeps its shear displacement,
// which is how far it has moved, clamped to a fraction of a spacing. The difference between two grains' acts as the
// tangential spring of their contact (Cundall and Strack 1979), with no memory for each pair. Both grains see the same
// spring, so each pushes back on the other.
//
// Cohesion continues a contact into tension, up to the set's attraction, and adds that much to the load that friction
// can use. Unlike a pull that follows only the distance, this is damped as a contact is.
//
// Reads the working state of the grain and its neighbours. Writes its correction.
#import common/counts
#import particles/contact
#import particles/for_each_awake

#column read_write notes: ParticleNotes

// A grain stays unsettled (see `particles/state`) while its overlaps add up to more than this many spacings.
const UNSETTLED_OVERLAP: f32 = 0.1;
// The tangential spring's stiffness, as a fraction of what friction takes out of a slip.
const SHEAR_STIFFNESS: f32 = 0.3;
// The fraction of a gap that cohesion may close in a step.
const TENSION_RELAXATION: f32 = 0.1;
// Cohesion fades out between these two distances, in spacings.
const COHESION_HOLDS: f32 = 1.15;
const COHESION_REACH: f32 = 1.4;

var<private> friction: f32;
// The set's attraction times the squared step.
var<private> bond_impulse: f32;

// Column 0 has the contact's correction in xyz, and the overlap in w. Column 1 is one in x for an unsettled neighbour.
fn neighbor_terms(slot: u32, state: ParticleState, other_slot: u32) -> NeighborTerms {
    let other = states_at(other_slot);
    let separation = separation_of(state.place.position - other.place.position, other_slot == slot);
    let overlap = max(1.0 - separation.distance, 0.0);
    let push = NORMAL_RELAXATION * own.spacing * overlap;

    let share = mass_share(state.motion, other.motion);
    let fading = saturate((COHESION_REACH - separation.distance) / (COHESION_REACH - COHESION_HOLDS));
    let strength = min(bond_impulse / (2.0 * share * abs(state.motion.mass)), own.spacing) * fading;
    let pull = min(TENSION_RELAXATION * own.spacing * max(separation.distance - 1.0, 0.0), strength);

    let shear = SHEAR_STIFFNESS * (state.extra.xyz - other.extra.xyz);
    let travel = own.step * (state.motion.velocity - other.motion.velocity) + shear;
    let sideways = friction_correction(travel, separation.normal, friction * (push + strength));
    let correction = (separation.normal * (push - pull) + sideways) * (2.0 * share);
    let is_unsettled = other.motion.mass < 0.0 && other_slot != slot;
    return NeighborTerms(vec4(correction, overlap), vec4(f32(is_unsettled)), vec4(0.0));
}

fn run_particle(slot: u32) {
    if own.kind != MATTER_GRAINS {
        return;
    }
    friction = sets_friction(own_set);
    bond_impulse = sets_attraction(own_set) * own.step * own.step / f32(own.iterations);
    let state = states_at(slot);
    let sums = sum_over_neighbors(slot, state);

    // Only a grain that is unsettled already, or is next to one that is, can be unsettled after this step.
    let unsettled_neighbors = sums[1].x;
    let is_compressed = sums[0].w > UNSETTLED_OVERLAP || is_list_full(unsettled_neighbors);
    let is_unsettled = is_compressed && (state.motion.mass < 0.0 || unsettled_neighbors > 0.0);
    set_notes_correction(slot, ParticleCorrection(sums[0].xyz, unrest_of(is_unsettled, unsettled_neighbors > 0.0)));
}
