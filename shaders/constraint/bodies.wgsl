// The bodies as a pass sees them. A kernel joins a pass to a schedule, which gives `split_of` and the commits.
#import common/counts
#import common/inertia
#import types/scratch

#column read inertias: Inertia
#column read_write motions: Motion

fn velocity_of(body: u32) -> Twist {
    return Twist(motions_linear(body), motions_angular(body));
}

// A spring is as stiff as the whole bodies make it, however small a share of them a constraint may move.
fn stiffness_of(inverse_masses: vec2f, splits: vec2f) -> f32 {
    return max(inverse_masses.x + inverse_masses.y, TINY) / max(dot(inverse_masses, splits), TINY);
}
