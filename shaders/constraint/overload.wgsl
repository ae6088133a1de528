// What the stages that look for overloads share. A constraint is *overloaded* if it bears more than one sweep a pass
// would hold up. The solver flags those, and in the next tick they are the seeds of zones.
#import common/math
#import common/tick
#import types/body

// A body counts as much heavier than another from this ratio of their masses on.
const HEAVY_RATIO: f32 = 8.0;
// The factors by which contacts have to be stiffer: under a heavy load, and in a stack with one, two or all three of
// MANIFOLD_OF_STACK. They take 8, 16 and 32 sweeps.
const HEAVY_NEED: f32 = 7.5;
const STACK_NEEDS = vec3(7.5, 30.0, 64.0);

// The ratio of the greater mass to the lesser, or one unless both bodies can be pushed.
fn mass_contrast(inverse_masses: vec2f) -> f32 {
    let least = min(inverse_masses.x, inverse_masses.y);
    return select(1.0, max(inverse_masses.x, inverse_masses.y) / max(least, TINY), least > 0.0);
}

// The impulse of a kilogram's weight in a substep. Without gravity, loads are measured by the acceleration that would
// cross the slop in a tick.
fn unit_weight() -> f32 {
    return max(length(tick.gravity), 0.5 * tick.slop / (tick.dt * tick.dt)) * tick.substep;
}

// Whether two bodies are both fragments. A shattering body would be one great zone, and its fragments break or get out
// of each other's way, so their blows make none. Their weight does, once they have slowed down.
fn are_fragments(flags_a: u32, flags_b: u32) -> bool {
    return has(flags_a & flags_b, BODY_OWN_MASS);
}
