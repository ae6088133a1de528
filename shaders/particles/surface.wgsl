// One invocation per particle of a fabric. Works out the gradient of the enclosed volume at the particle,
//   g_i = sum over the triangles (i, j, k) of (x_j - x_i) x (x_k - x_i) / 6
// whose direction is the surface's normal, and whose length is about a third of the area round the particle. The volume
// itself is  V = sum of g_i . (x_i - x_0) / 3,  where x_0 is any fixed point.
//
// Reads the predicted positions and the fabric's triangles. Writes the normal. For a soft body with the rest volume V0,
// also adds its terms of V / V0 and of the sum of |g|^2 (spacing / V0)^2 to the set's status, in fixed point.
#import common/counts
#import common/for_each
#import particles/state

#texture read fabric_vertices: FabricVertex
#buffer read strands: array<FabricLink>
#buffer read_write normals: array<vec4f>
#buffer read_write status: array<atomic<i32>, STATUS_WORDS>

// A term is clamped to this size, so that it fits in fixed point.
const MAX_VOLUME_TERM: f32 = 8.0;

// A kernel that writes the status cannot read it as a uniform too. A fabric never loses a particle, so the host's bound
// on the count is exact.
fn item_count() -> u32 {
    return set_params.bound;
}

fn run(slot: u32) {
    let position = places_at(slot).position;
    var gradient = vec3(0.0);
    for (var corner = fabric_vertices_first_corner(slot); corner < fabric_vertices_end(slot); corner++) {
        let first_edge = places_at(strands[corner].other).position - position;
        let second_edge = places_at(strands[corner].third).position - position;
        gradient += cross(first_edge, second_edge) / 6.0;
    }
    normals[slot] = vec4(direction_or(gradient, vec3(0.0)), length(gradient));
    if set_params.volume > 0.0 {
        let relative_gradient = gradient / set_params.volume;
        let volume_term = dot(position - places_at(0u).position, relative_gradient) / 3.0;
        let gradient_term = length_squared(relative_gradient * set_params.spacing);
        let terms = clamp(vec2(volume_term, gradient_term), vec2(-MAX_VOLUME_TERM), vec2(MAX_VOLUME_TERM));
        let fixed_point = vec2i(round(terms * f32(VOLUME_UNIT)));
        atomicAdd(&status[STATUS_VOLUME], fixed_point.x);
        atomicAdd(&status[STATUS_SLOPE], fixed_point.y);
    }
}
