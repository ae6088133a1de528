// One invocation for a whole set. Reads and writes the set's status, as the `StatusUpdate` in `launch.index` says:
//
// - Births adds the tick's new particles to the count, and clears the sensors' counts.
// - Survivors sets the count to the number of living particles, which it reads from the last entry of `ranks`: see
//   `particles/mark_survivors`.
// - Nothing leaves the counts alone.
//
// In every case it clears the two sums that `particles/surface` adds to: a soft body's volume and its squared gradient.
#import common/counts
#import common/for_each
#import particles/status

#buffer read ranks: array<u32>
#buffer read_write status: array<u32, STATUS_WORDS>

// The status starts with the arguments of an indirect draw, which has an instance of two triangles for each particle.
const VERTEX_COUNT_WORD: u32 = 0u;

fn item_count() -> u32 {
    return 1u;
}

fn run(item: u32) {
    if launch.index == STATUS_UPDATE_BIRTHS {
        status[VERTEX_COUNT_WORD] = VERTICES_PER_PARTICLE;
        status[STATUS_COUNT] += new_particle_count();
        // A tick that is skipped counts no particles in sensors, and so keeps the last counts.
        for (var word = STATUS_SENSORS; word < STATUS_WORDS && !is_tick_skipped(); word++) {
            status[word] = 0u;
        }
    } else if launch.index == STATUS_UPDATE_SURVIVORS {
        status[STATUS_COUNT] = ranks[set_params.bound];
    }
    status[STATUS_VOLUME] = 0u;
    status[STATUS_SLOPE] = 0u;
}
