// The bodies as a solver pass sees them.
//
// The host joins each pass to a schedule, `solve/gauss_seidel` or `solve/jacobi`. The schedule defines `mass_split` and
// the `commit_` functions, through which the pass writes to the bodies.
#import common/counts
#import common/inertia
#import types/scratch

#column read inertias: Inertia
#column read_write motions: Motion

fn velocity_of(body: u32) -> Twist {
    return Twist(motions_linear(body), motions_angular(body));
}

// The reduced mass of two split bodies over that of the whole bodies, which is one without mass splitting. Springs are
// tuned per unit of mass, so they need this ratio to be as stiff as the whole bodies would make them.
fn split_mass_ratio(inverse_masses: vec2f, splits: vec2f) -> f32 {
    return max(inverse_masses.x + inverse_masses.y, TINY) / max(dot(inverse_masses, splits), TINY);
}
