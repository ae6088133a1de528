// What every kernel knows about a pool of particles and its sets.
//
// The sets of a pool lie one after another, each in a range of slots that starts with its particles. A particle is
// numbered in three ways, all within that range:
//   index   its place in `particles`, which is in the order of creation
//   rank    its place once the particles are sorted by their buckets in the grid
//   slot    its place in the working state of a tick
// The slots of fluid and grains are their ranks as the tick starts, so that neighbours lie close together in memory.
// The slots of any other set are its indices. A fabric needs that, because its links name particles by index.
//
// All positions in this folder are relative to their set's origin, which is the corner of the set's cell. Many
// distances are in spacings, and a spacing is a particle's diameter.
#import common/tick
#import types/particle

#uniform pool: PoolParams
#texture read sets: SetParams

// A particle at rest searches for shapes within this many spacings.
const RESTING_REACH: f32 = 1.3;

// The index of the set that the invocation is working on, and the most used of its parameters.
var<private> own_set: u32;
var<private> own: SetHead;

// The last set that starts at or before a slot, by a binary search.
fn set_of_slot(slot: u32) -> u32 {
    var index = 0u;
    var remaining = pool.sets;
    while remaining > 1u {
        let half = remaining / 2u;
        index += select(0u, half, sets_head_first_slot(index + half) <= slot);
        remaining -= half;
    }
    return index;
}

fn enter_set(index: u32) {
    own_set = index;
    own = sets_head(index);
}

fn holds_particle(slot: u32) -> bool {
    return slot - own.first_slot < own.population;
}

fn is_set_awake() -> bool {
    return own.passes > 0u;
}

// For the kernels of a pass, `launch.index` is the number of the pass within its substep. A force is applied only in
// the pass that begins a step.
fn begins_step() -> bool {
    return launch.index % own.iterations == 0u;
}

// The time from the start of the substep to the end of this step.
fn elapsed_time() -> f32 {
    return f32(launch.index / own.iterations + 1u) * own.step;
}

fn particle_radius() -> f32 {
    return 0.5 * own.spacing;
}

// Clears a vector's z in a planar world.
fn flattened(v: vec3f) -> vec3f {
    return vec3(v.xy, select(v.z, 0.0, has(own.flags, SET_PLANAR)));
}

// What to add to a position in another set to have it relative to this set's origin.
fn origin_of_set(index: u32) -> vec3f {
    return vec3f(sets_cell(index) - sets_cell(own_set)) * tick.cell_size;
}
