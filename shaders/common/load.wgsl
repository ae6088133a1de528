// Constraints without a colour are solved in parallel by Jacobi iteration, each on its own share of a body's mass (mass
// splitting, Tonge et al. 2012). A constraint's share is in proportion to the mass that it has to stop, so a tray under
// 400 cups still gives most of its mass to its contact with the table.
#import common/math

// The fixed-point value of a load of one.
const FULL_LOAD: f32 = 1024.0;

// A body's mass is shared in proportion to its constraints' loads. This returns a constraint's load on its first body,
// in fixed point: the reduced mass of the two bodies over the first body's own mass. It is never zero.
fn load_on(inverse_mass: f32, other_inverse_mass: f32) -> u32 {
    return 1u + u32(FULL_LOAD * (inverse_mass / max(inverse_mass + other_inverse_mass, TINY)));
}
