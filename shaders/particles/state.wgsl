// The working state that a set's passes hand on to each other, by slot.
//
// Within a substep the stored position is a predicted one: where the particle would be at the end of the step if no
// constraint acted. Between two substeps it is the true one. No kernel writes a member of `states` that another of its
// invocations reads.
//
// A particle is unsettled from when it is spawned or moved until it is clear of the others. Meanwhile it separates from
// them gently, so that particles which were put down on each other do not explode.
#import particles/set

#column read states: ParticleState
#column read notes: ParticleNotes

// The greatest shear displacement of a grain, in spacings: see `particles/grains`.
const MAX_SHEAR: f32 = 0.25;

// The values of `ParticleCorrection::unrest`.
const SETTLED: u32 = 0u;
const BESIDE_UNSETTLED: u32 = 1u;
const UNSETTLED: u32 = 2u;

fn unrest_of(is_unsettled: bool, has_unsettled_neighbor: bool) -> u32 {
    return select(select(SETTLED, BESIDE_UNSETTLED, has_unsettled_neighbor), UNSETTLED, is_unsettled);
}
