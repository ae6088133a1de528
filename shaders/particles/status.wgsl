// What every kernel knows about its set of particles: the parameters of this step, and the set's status, which holds
// the counts that only the GPU knows. The status is bound as a uniform here, so that it takes no storage binding.
//
// All positions in this folder are relative to the set's origin, which is the corner of the set's cell. Many distances
// are in spacings, and a spacing is a particle's diameter.
#import common/tick
#import types/particle

#uniform set_params: SetParams
#uniform set_status: array<vec4u, STATUS_WORDS / 4u>

// A particle at rest searches for shapes within this many spacings.
const RESTING_REACH: f32 = 1.3;

fn status_word(word: u32) -> u32 {
    return set_status[word / 4u][word % 4u];
}

// The number of particles in the set.
fn population() -> u32 {
    return status_word(STATUS_COUNT);
}

fn is_tick_skipped() -> bool {
    return launch.mode == 1u;
}

// How many particles the tick adds. A tick that is skipped adds the uploaded ones, but its emitters give none.
fn new_particle_count() -> u32 {
    return select(set_params.spawned, set_params.uploaded, is_tick_skipped());
}

fn particle_radius() -> f32 {
    return 0.5 * set_params.spacing;
}

// How far a particle searches for shapes in a substep. `particles/scatter` never lets it go further than that.
fn search_reach(velocity: vec3f) -> f32 {
    return RESTING_REACH * set_params.spacing + length(velocity) * tick.substep;
}

// Clears a vector's z in a planar world.
fn flattened(v: vec3f) -> vec3f {
    return vec3(v.xy, select(v.z, 0.0, has(set_params.flags, SET_PLANAR)));
}
