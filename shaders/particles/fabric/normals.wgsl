// One invocation per particle of a fabric. It runs for a soft body in each pass, and with a `launch.mode` of one for
// every fabric at the end of a substep. Works out the gradient of the enclosed volume at the particle,
//   g_i = sum over the triangles (i, j, k) of (x_j - x_i) x (x_k - x_i) / 6
// whose direction is the surface's normal, and whose length is about a third of the area round the particle. The volume
// itself is  V = sum of g_i . (x_i - x_0) / 3,  where x_0 is any fixed point.
//
// Reads the positions and the fabric's triangles. Writes the normal. For a soft body with the rest volume V0, it also
// adds its terms of V / V0 and of the sum of |g|^2 (spacing / V0)^2 to the sums of the set's first slot.
#import common/counts
#import particles/fabric/strands
#import particles/for_each_awake
#import particles/pushes

#column read_write states: ParticleState

// A term is clamped to this size, so that it fits in fixed point.
const MAX_VOLUME_TERM: f32 = 8.0;

fn run_particle(slot: u32) {
    let rest_volume = sets_volume(own_set);
    let measures_volume = launch.mode == 0u;
    if own.kind != MATTER_FABRIC || (measures_volume && rest_volume == 0.0) {
        return;
    }
    let position = states_place_position(slot);
    var gradient = vec3(0.0);
    // A particle that has been torn out of all its triangles keeps its last normal.
    for (var strand = fabric_vertices_first_corner(slot); strand < fabric_vertices_end(slot); strand++) {
        let corner = strand_of(own_set, strand);
        let first_edge = states_place_position(own.first_slot + corner.other) - position;
        let second_edge = states_place_position(own.first_slot + corner.third) - position;
        gradient += cross(first_edge, second_edge) * (f32(!is_torn(own_set, strand)) / 6.0);
    }
    set_states_extra(slot, vec4(direction_or(gradient, states_extra(slot).xyz), length(gradient)));

    if measures_volume {
        let relative_gradient = gradient / rest_volume;
        let volume_term = dot(position - states_place_position(own.first_slot), relative_gradient) / 3.0;
        let gradient_term = length_squared(relative_gradient * own.spacing);
        let terms = clamp(vec2(volume_term, gradient_term), vec2(-MAX_VOLUME_TERM), vec2(MAX_VOLUME_TERM));
        let words = bitcast<vec2u>(vec2i(round(terms * f32(VOLUME_UNIT))));
        atomicAdd(&particle_pushes[own.first_slot].volume, words.x);
        atomicAdd(&particle_pushes[own.first_slot].slope, words.y);
    }
}
