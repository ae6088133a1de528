// One invocation per active body, after the solver. Reports the water that it is in, and keeps that from throwing it.
//
// The lift on a ball of foam is a hundred times its weight, but it cannot rise any faster than the water makes way. The
// lift itself must not be limited, since a buoy may hold up a heavy chain. So the solver gets all of it, and what it
// has added to the speed of a body that nothing held back is taken off here.
//
// Reads the body's flags and its immersion. Writes its velocity and the report.
#import common/counters
#import common/for_each
#import common/state
#import types/body
#import types/scratch
#import water/immersion

#column read listed_bodies: u32
#column read bodies: Body
#column read_write motions: Motion
#buffer read_write claims: array<Claims>
#column read_write reported_waters: u32
#column read_write water_reports: WaterReport

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// A body that has just been added, woken or rolled back may not be what was last reported for its slot.
fn report_water(slot: u32, flags: u32) {
    let is_new = atomicLoad(&claims[slot].storeys) == 0u;
    let is_in_doubt = is_new || has(flags, BODY_WOKE) || tick.rewinds_to != 0u;
    if is_in_doubt || reported_waters_at(slot) != immersions[slot].identity {
        set_reported_waters(slot, immersions[slot].identity);
        set_water_reports(take_place(WATER_REPORTS), WaterReport(slot, immersions[slot].field));
    }
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let gain = immersions[slot].gain;
    if any(gain != vec3(0.0)) {
        let up = normalize(gain);
        let velocity = motions_linear(slot);
        let excess = clamp(dot(velocity, up) - immersions[slot].top_speed, 0.0, length(gain));
        set_motions_linear(slot, velocity - up * excess);
    }
    // A body that sleeps or is frozen stays in the water that it was in.
    let flags = bodies_flags(slot);
    if !has(flags, BODY_ASLEEP | BODY_FROZEN) || has(flags, BODY_DISABLED) {
        report_water(slot, flags);
    }
}
