// One invocation per slot, in a substep in which some set is binned. `launch.mode` is one in the first substep, when
// the particles have no slots yet.
//
// Reads the particle's position and velocity. Writes the key and the value that the sort takes: the bucket in which it
// will be half way to the next search, and its index or slot. A slot with no particle gets its set's last key, so each
// set keeps its range. Also writes the bucket of the same number as empty.
#import common/counts
#import common/for_each
#import particles/grid
#import particles/state

#uniform pool_plan: PoolPlan
#buffer read particles: array<Particle>
#buffer read_write keys: array<u32>
#buffer read_write values: array<u32>
#buffer read_write bucket_spans: array<vec2u>

fn item_count() -> u32 {
    return pool_plan.sorted_slots;
}

fn run(slot: u32) {
    enter_set(set_of_slot(slot));
    var key = own.first_slot + sets_slots(own_set) - 1u;
    if holds_particle(slot) && has(own.flags, SET_BINNING) {
        var position: vec3f;
        if launch.mode == 1u {
            position = particles[slot].position + sets_lead_time(own_set) * particles[slot].velocity;
        } else {
            position = states_place_position(slot) + sets_lead_time(own_set) * states_motion_velocity(slot);
        }
        let grid = grid_of(own_set);
        key = bucket_of_cell(grid, grid_cell_at(grid, position));
    }
    keys[slot] = key;
    values[slot] = slot;
    bucket_spans[slot] = vec2(0u);
}
