// One invocation per particle that makes this pass, before the pressure of fluids. Adds what the particle meets of
// other sets to its density if it is a fluid, and itself to the density of the fluid particles that it has listed.
//
// Reads the particle's lists and the predicted positions. Writes the densities in the sums of `particles/pushes`.
#import common/counts
#import particles/for_each_awake
#import particles/meeting/lists

fn run_particle(slot: u32) {
    let position = states_place_position(slot);
    var density = 0.0;
    for (var i = 0u; i < MAX_MEETINGS && met_particle(slot, i) != NONE; i++) {
        let other_slot = met_particle(slot, i);
        let meeting = meeting_with(position, other_slot);
        let value = meeting_density(meeting).value;
        density += value;
        if meeting.other.kind == MATTER_FLUID && value > 0.0 {
            atomicAdd(&particle_pushes[other_slot].density, push_units(value * volume_ratio(meeting)));
        }
    }
    if own.kind != MATTER_FLUID {
        return;
    }
    for (var i = 0u; i < MET_TRIANGLES && met_triangles_set_index(MET_TRIANGLES * slot + i) != NONE; i++) {
        let met = met_triangles_at(MET_TRIANGLES * slot + i);
        let height = height_over_fabric(met, triangle_point(met.corners, met.weights), position);
        density += plane_density(height / own.spacing).value * wall_share(slot, i);
    }
    if density > 0.0 {
        atomicAdd(&particle_pushes[slot].density, push_units(density));
    }
}
