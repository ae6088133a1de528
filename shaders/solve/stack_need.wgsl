// How much stiffer than an ordinary contact the contacts of a stack have to be, for it neither to buckle nor to sink.
#import common/inertia

// A column buckles under its own weight W once W H^2 / (E I) passes this number (Greenhill 1881).
const GREENHILL: f32 = 7.84;
// A stack is made this many times as stiff as it has to be not to buckle.
const BUCKLING_MARGIN: f32 = 4.0;
// The bodies of a stack may overlap by this fraction of their height.
const STACK_DEPTH: f32 = 0.02;

// The box that has a body's moments, as it lies in a stack.
struct Storey {
    height: f32,
    // This is of the least half width over which it is free to tilt.
    inverse_squared_half_width: f32,
}

// The squares of the sides of the box that has these moments.
fn squared_sides_of(inverse_mass: f32, inverse_moments: vec3f) -> vec3f {
    let gyrations = inverse_mass / max(inverse_moments, vec3(TINY));
    return 6.0 * (gyrations.yzx + gyrations.zxy - gyrations);
}

fn storey_of(normal: vec3f, properties: Dynamics, rotation: vec4f) -> Storey {
    let least_square = 1e-6 * properties.reach * properties.reach;
    let squared_sides = max(squared_sides_of(properties.inverse_mass, properties.inverse_moments), vec3(least_square));
    let axes = rotation_matrix(compose(rotation, properties.principal_axes));
    let upright = normal * axes;
    let height = sqrt(dot(upright * upright, squared_sides));
    let free = free_to_turn(properties.locks);
    let tilts = vec3(
        length_squared(free * cross(normal, axes[0])),
        length_squared(free * cross(normal, axes[1])),
        length_squared(free * cross(normal, axes[2])),
    );
    return Storey(height, 4.0 * largest(tilts / squared_sides));
}

// The factor by which a level contact has to be stiffer, under the weight of so many `layers` of such storeys. That
// weight would make an ordinary contact overlap by `depth`.
//
// Under the weight of n storeys of the height t and the half width r, Greenhill's number is  depth n^2 t / r^2.
fn stack_need(storey: Storey, layers: f32, depth: f32) -> f32 {
    let buckling = depth * layers * layers * storey.height * storey.inverse_squared_half_width / GREENHILL;
    return min(max(BUCKLING_MARGIN * buckling, depth / (STACK_DEPTH * storey.height)), FAR);
}
