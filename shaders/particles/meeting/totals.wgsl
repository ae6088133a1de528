// Takes the sums of `particles/pushes`.
#import particles/state

#buffer read_write particle_pushes: array<PushTotals>

// The correction of a grain's lift has faded out at this fraction of the speed that a fall of half a spacing gives.
const SINKING_SPEED: f32 = 0.9;

struct Pushes {
    displacement: vec3f,
    // The sum of the lengths of those pushes that are loads on a fabric.
    pressing: f32,
}

// A resting fluid would bear a grain as it would a body: see `particles/fluid/wetting`. So the lift on a slow grain is
// held to the weight of the fluid that fills its cube.
fn excess_lift(state: ParticleState, lift: f32) -> vec3f {
    let gravity = sets_gravity(own_set);
    let fall = length(gravity) * own.step * own.step / f32(own.iterations);
    let most = fall * sets_displaced_mass(own_set) / abs(state.motion.mass);
    let fading_speed = SINKING_SPEED * sqrt(length(gravity) * own.spacing);
    let stillness = 1.0 - smoothstep(0.25, 1.0, length(state.motion.velocity) / max(fading_speed, TINY));
    return -direction_or(gravity, vec3(0.0)) * (stillness * max(lift - most, 0.0));
}

// Returns how far a particle is pushed in this pass, and clears the sums that are for one pass.
fn take_pushes(slot: u32, state: ParticleState) -> Pushes {
    let totals = particle_pushes[slot];
    particle_pushes[slot] = PushTotals(array(0, 0, 0), totals.contacts, 0, 0, 0, 0, 0);
    let scale = own.spacing / f32(PUSH_UNIT);
    let words = totals.displacement;
    var displacement = vec3f(vec3(words[0], words[1], words[2])) * scale;
    if MEETS && totals.lift > 0 {
        displacement -= excess_lift(state, f32(totals.lift) * scale);
    }
    return Pushes(displacement, f32(totals.pressing) * scale);
}
