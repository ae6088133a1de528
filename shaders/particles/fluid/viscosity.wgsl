// One invocation per particle of a fluid, in the passes in which its viscosity acts. Over the neighbours j of particle
// i, the corrections are:
//
//   surface tension   -(attraction h t / m_i)  sum of A n
//   viscosity         viscosity h t  sum of 2 s c^2 (v_j - v_i)
//
// Here c is the closeness from `particles/fluid/smoothing`, A the `attraction_weight`, s the `mass_share`, n the unit
// vector from j to i, h the step, t the time until they next act, and m a mass.
//
// Reads the positions and velocities of the particle and its neighbours. Writes its correction.
#import common/counts
#import particles/fluid/smoothing
#import particles/for_each_awake
#import particles/neighbors

#column read_write notes: ParticleNotes

// The largest fraction of a difference in velocity that viscosity may even out at once.
const MAX_VISCOUS_BLEND: f32 = 0.45;

// Particles keep shuffling for a long time. So where they may sleep, a pair that is slower than this many times the
// speed for sleep gets more viscosity, at up to this rate in 1/s.
const CALMING_SPEEDS: f32 = 5.0;
const CALMING_RATE: f32 = 12.0;

var<private> calming_speed: f32;

// The weight of the attraction between two particles. It is a parabola that rises from 0 at a distance of one spacing
// to 1, and falls to 0 again at the end of the kernel's support.
fn attraction_weight(spacings: f32) -> f32 {
    let fraction = saturate((spacings - 1.0) / (SUPPORT - 1.0));
    return 4.0 * fraction * (1.0 - fraction);
}

// The xyz of the first two columns have the two sums above. The third has the second for slow pairs alone.
fn neighbor_terms(slot: u32, state: ParticleState, other_slot: u32) -> NeighborTerms {
    let other = states_motion(other_slot);
    let separation = separation_of(state.place.position - states_place_position(other_slot), other_slot == slot);
    let weight = closeness(separation.distance);
    let drag = (other.velocity - state.motion.velocity) * (2.0 * mass_share(state.motion, other) * weight * weight);
    let tension = separation.normal * attraction_weight(separation.distance);
    let faster = max(length_squared(state.motion.velocity), length_squared(other.velocity));
    let calming = drag * saturate(1.0 - faster / max(calming_speed * calming_speed, TINY));
    return NeighborTerms(vec4(tension, 0.0), vec4(drag, 0.0), vec4(calming, 0.0));
}

fn run_particle(slot: u32) {
    if own.kind != MATTER_FLUID || !is_viscous_pass() {
        return;
    }
    let state = ParticleState(states_place(slot), states_motion(slot), vec4(0.0));
    calming_speed = CALMING_SPEEDS * tick.sleep_speed * f32(tick.may_sleep);
    let sums = sum_over_neighbors(slot, state);
    let duration = select(tick.dt, own.step, has(own.flags, SET_VISCOUS));
    let from_tension = sums[0].xyz * (sets_attraction(own_set) * duration / abs(state.motion.mass));
    let blend = min(sets_viscosity(own_set) * duration, MAX_VISCOUS_BLEND);
    let from_viscosity = sums[1].xyz * blend + sums[2].xyz * min(CALMING_RATE * duration, MAX_VISCOUS_BLEND - blend);
    set_notes_correction(slot, ParticleCorrection((from_viscosity - from_tension) * own.step, SETTLED));
}
