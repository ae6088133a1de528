// One invocation per set, at the end of a tick. `launch.mode` is one in a tick that is skipped. Notes whether the set
// is calm, and adapts a fluid's steps to its depth.
//
// Pressure crosses one particle in a step, so a fluid's compression is proportional to its depth, and falls with the
// square of its steps. A puddle is spared the steps that a deep well needs.
//
// A body of fluid also rings like a jelly, which viscosity hardly damps. So its pressure is eased while it expands.
//
// Reads the set's survey, and writes it as zero. Writes the set's memory.
#import common/counts
#import common/for_each
#import particles/rest
#import particles/set

#buffer read_write statuses: array<SetStatus>
#buffer read_write surveys: array<SetSurvey>

// A fluid takes more steps while its mean compression is over the first of these. It gives up a step if that would
// leave the compression under the second.
const MOST_COMPRESSION: f32 = 0.016;
const ROOMY_COMPRESSION: f32 = 0.011;
// The fastest rates at which the steps rise and fall, in 1/s. A fluid that stiffened quickly while it was
// compressed would be thrown up, so a deep block is given its steps as it is added.
const RISE_RATE: f32 = 1.0;
const DRIFT_RATE: f32 = 0.5;
// The steps follow the compression over this many seconds, so that they do not feed the ringing.
const SMOOTHING_TIME: f32 = 0.5;
// The pressure is eased by as much as the fluid expands in this many of its longest steps, and at most by the fraction
// below.
const EASING_STEPS: f32 = 7.0;
const MOST_EASING: f32 = 0.5;
// A fluid that is compressed less than this rings faster than ticks can follow, so easing would only stir it.
const PUDDLE_COMPRESSION: f32 = 0.003;

fn item_count() -> u32 {
    return pool.sets;
}

fn adapted_steps(steps: f32, compression: f32) -> f32 {
    if compression > MOST_COMPRESSION {
        return steps * (1.0 + min(compression / MOST_COMPRESSION - 1.0, 1.0) * min(RISE_RATE * tick.dt, 0.5));
    }
    let fewer = max(ceil(steps) - 1.0, 1.0);
    let can_spare_a_step = compression * steps * steps < ROOMY_COMPRESSION * fewer * fewer;
    let drift = 1.0 + DRIFT_RATE * tick.dt;
    return select(min(steps * drift, ceil(steps)), max(steps / drift, fewer), can_spare_a_step);
}

// `compressions` has the mean compression at the start of the tick and at its end.
fn adapt_fluid(index: u32, compressions: vec2f) {
    let memory = statuses[index].memory;
    let compression = mix(memory.compression, compressions.y, min(tick.dt / SMOOTHING_TIME, 1.0));
    let limits = vec2f(vec2(sets_min_steps(index), sets_max_steps(index)));
    statuses[index].memory.compression = compression;
    statuses[index].memory.needed_steps = adapted_steps(clamp(memory.needed_steps, limits.x, limits.y), compression);

    let expansion = (compressions.x - compressions.y) / max(compressions.y, TINY);
    let deepness = smoothstep(PUDDLE_COMPRESSION, 2.0 * PUDDLE_COMPRESSION, compression);
    let steps_in_tick = limits.x * f32(tick.substeps);
    statuses[index].memory.easing = clamp(expansion * EASING_STEPS / steps_in_tick, 0.0, MOST_EASING) * deepness;
}

fn run(index: u32) {
    let is_restless = atomicExchange(&surveys[index].is_restless, 0u) == 1u;
    statuses[index].memory.is_calm = u32(!is_restless && launch.mode == 0u);
    let nearby = atomicExchange(&surveys[index].surroundings, 0u);
    if sets_head_passes(index) > 0u {
        statuses[index].memory.surroundings = surroundings_hash(nearby, statuses[index].draw.y, sets_conditions(index));
    }
    let first_sum = atomicExchange(&surveys[index].compressions[0], 0u);
    let last_sum = atomicExchange(&surveys[index].compressions[1], 0u);
    let samples = atomicExchange(&surveys[index].samples, 0u);
    if samples > 0u {
        adapt_fluid(index, vec2f(vec2(first_sum, last_sum)) / (f32(COMPRESSION_UNIT) * f32(samples)));
    }

    for (var halving = 0u; halving < SEARCH_HALVINGS; halving++) {
        atomicStore(&surveys[index].fast[halving], 0u);
    }
    atomicStore(&surveys[index].is_disturbed, 0u);
    atomicStore(&surveys[index].family_steps, 0u);
    atomicStore(&surveys[index].is_family_awake, 0u);
}
