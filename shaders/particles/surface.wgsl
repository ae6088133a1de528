// Gives each particle of a fabric its normal and a third of the area round it, which together are the gradient
// of the volume. That and its squared gradient are summed in fixed point.
#import common/counts
#import common/for_each
#import particles/state

#buffer read fabric_vertices: array<FabricVertex>
#buffer read strands: array<Strand>
#buffer read_write normals: array<vec4f>
#buffer read_write status: array<atomic<i32>, STATUS_WORDS>

fn item_count() -> u32 {
    return set_params.bound;
}

fn run(slot: u32) {
    let position = places_at(slot).position;
    var gradient = vec3(0.0);
    for (var corner = fabric_vertices[slot].first_corner; corner < fabric_vertices[slot].end; corner++) {
        gradient += cross(places_at(strands[corner].other).position - position, places_at(strands[corner].third).position - position) / 6.0;
    }
    normals[slot] = vec4(direction_or(gradient, vec3(0.0)), length(gradient));
    if set_params.volume > 0.0 {
        let relative = gradient / set_params.volume;
        let parts = vec2(dot(position - places_at(0u).position, relative) / 3.0, length_squared(relative * set_params.spacing));
        let fixed = vec2i(round(clamp(parts, vec2(-8.0), vec2(8.0)) * f32(VOLUME_UNIT)));
        atomicAdd(&status[STATUS_VOLUME], fixed.x);
        atomicAdd(&status[STATUS_SLOPE], fixed.y);
    }
}
