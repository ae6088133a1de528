// One invocation per particle, twice. Spreads the particle over its 27 nodes with a quadratic B-spline, whose weights
// add up to one, so a fluid at rest has a density of one.
//
// The surface lies at a density of a half, which a drop or a thin sheet does not reach. So the first run, with a
// `launch.index` of zero, finds the plain density, and the second gives more weight to a particle where that is low.
//
// Reads the particle. Writes the nodes.
#import common/for_all
#import render/mesh/nodes

// The plain density at a particle in the top layer of a flat surface. Such a particle has a weight of one.
const SURFACE_DENSITY: f32 = 0.75;

fn item_count() -> u32 {
    return min(fluid_draw[1], arrayLength(&fluid));
}

fn spline_weight(offset: vec3f) -> f32 {
    let distance = abs(offset);
    let weights = select(0.5 * (1.5 - distance) * (1.5 - distance), 0.75 - distance * distance, distance < vec3(0.5));
    return weights.x * weights.y * weights.z;
}

fn run(index: u32) {
    let position = grid_position(index);
    let home = round(position);
    var weight = 1.0;
    if launch.index == 1u {
        var density = 0.0;
        for (var number = 0u; number < 27u; number++) {
            let share = spline_weight(vec3f(offset_of(number)) + (home - position));
            density += share * density_at(vec3i(home) + offset_of(number), 0u);
        }
        weight = max(SURFACE_DENSITY / max(density, 0.1), 1.0);
    }
    for (var number = 0u; number < 27u; number++) {
        let entry = entry_of(vec3i(home) + offset_of(number), 27u * index + number + 1u);
        let share = spline_weight(vec3f(offset_of(number)) + (home - position));
        if entry != NONE {
            atomicAdd(&mesh_nodes[entry].densities[launch.index], u32(weight * share * DENSITY_UNIT + 0.5));
        }
    }
}
