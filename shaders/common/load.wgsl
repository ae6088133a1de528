// Constraints without a colour are solved side by side, each on its own share of a body (mass splitting,
// Tonge et al. 2012). Shares go by the mass that each has to stop, so a tray under 400 cups still gives
// the table most of itself.
#import common/math

const FULL_LOAD: f32 = 1024.0;

// The reduced mass of the two bodies over the first one's own, in fixed point.
fn load_on(inverse_mass: f32, other_inverse_mass: f32) -> u32 {
    return 1u + u32(FULL_LOAD * (inverse_mass / max(inverse_mass + other_inverse_mass, TINY)));
}
