// A set's settings for this step, and its status, which as a uniform takes no storage binding.
#import common/tick
#import types/particle

#uniform set_params: SetParams
#uniform set_status: array<vec4u, STATUS_WORDS / 4u>

fn status_word(word: u32) -> u32 {
    return set_status[word / 4u][word % 4u];
}

fn population() -> u32 {
    return status_word(STATUS_COUNT);
}

// How many particles the tick adds. With a `launch.mode` of one the tick is skipped, and the emitters give none.
fn births() -> u32 {
    return select(set_params.spawned, set_params.given, launch.mode == 1u);
}

fn radius() -> f32 {
    return 0.5 * set_params.spacing;
}

// How far a particle's search for shapes reaches. It is never let go further than it has looked.
fn reach_of(velocity: vec3f) -> f32 {
    return 1.3 * set_params.spacing + length(velocity) * tick.substep;
}

// Without its z, in a planar world.
fn flattened(v: vec3f) -> vec3f {
    return vec3(v.xy, select(v.z, 0.0, has(set_params.flags, SET_PLANAR)));
}
