// One invocation per rank of each set that is binned, after the sort. `launch.mode` is one in the first substep, in
// which fluid and grains have just been given their ranks as slots.
//
// Reads the sorted keys and values, and the particle's state. Writes the particle to its rank in `binned`, and the span
// of a bucket that starts or ends here. For a set that others look into, it also writes to the bounds in the survey.
#import common/counts
#import common/for_each
#import common/ordered_bits
#import particles/state

#uniform pool_plan: PoolPlan
#buffer read sorted_keys: array<u32>
#buffer read sorted_values: array<u32>
// Each bucket has two words: see `particles/grid_rows`.
#buffer read_write bucket_spans: array<u32>
#buffer read_write surveys: array<SetSurvey>
#column read_write binned: BinnedParticle

fn item_count() -> u32 {
    return pool_plan.sorted_slots;
}

// Loading first spares nearly every particle its turn at the one word.
fn raise_bound(word: u32, value: f32) {
    if ordered_bits(value) > atomicLoad(&surveys[own_set].bounds[word]) {
        atomicMax(&surveys[own_set].bounds[word], ordered_bits(value));
    }
}

fn bin_particle(rank: u32) {
    let slot = select(sorted_values[rank], rank, launch.mode == 1u && matter_is_sorted(own.kind));
    let velocity = states_motion_velocity(slot);
    let position = states_place_position(slot) + sets_lead_time(own_set) * velocity;
    set_binned(rank, BinnedParticle(position, slot));

    let bucket = sorted_keys[rank];
    if rank == own.first_slot || sorted_keys[rank - 1u] != bucket {
        bucket_spans[2u * bucket] = rank;
    }
    if !holds_particle(rank + 1u) || sorted_keys[rank + 1u] != bucket {
        bucket_spans[2u * bucket + 1u] = rank + 1u;
    }

    if MEETS && has(own.flags, SET_OBSTACLE) {
        for (var axis = 0u; axis < 3u; axis++) {
            raise_bound(axis, position[axis]);
            raise_bound(3u + axis, -position[axis]);
        }
        raise_bound(6u, length(velocity));
    }
}

fn run(rank: u32) {
    enter_set(set_of_slot(rank));
    if holds_particle(rank) && has(own.flags, SET_BINNING) {
        bin_particle(rank);
    }
}
