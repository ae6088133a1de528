// One invocation per active shape. Measures the part of it that is in each box of water. The surface counts as the
// plane that fits the waves best over the shape, so ripples do not rock a barge.
//
// Reads the boxes, the shape and its body. Writes to the body's immersion, and its vote against sleep.
#import common/counts
#import common/for_each
#import common/state
#import geometry/submersion
#import types/scratch
#import water/boxes
#import water/immersion

#column read kept_shapes: u32
#column read shapes: Shape
#column read bodies: Body
#column read dynamics: Dynamics
#buffer read_write claims: array<Claims>

// Less of a shape than this fraction is only rounding.
const LEAST_SHARE: f32 = 1e-5;

fn item_count() -> u32 {
    return count(KEPT_SHAPES);
}

// How far a shape's bounding box reaches from its centre along a direction, times the direction's length.
fn half_width(shape: Shape, solid: Convex, direction: vec3f) -> f32 {
    return dot(abs(direction * solid.axes), shape.extent) + shape.radius * length(direction);
}

// The plane of the surface round a shape, as its normal and its offset along that. `center` is the shape's body's.
fn surface_plane(water: WaterBox, shape: Shape, solid: Convex, center: vec3f) -> vec4f {
    // These are the angles that the waves advance by over half the shape.
    var spans = vec4(0.0);
    for (var wave = 0u; wave < 4u; wave++) {
        let span = half_width(shape, solid, vec3(water.along_x[wave], 0.0, water.along_z[wave]));
        spans = select(spans, vec4(span), component_mask(wave));
    }
    // Over a span x a sine's mean is smaller by sin x / x, and its best slope by 3 (sin x - x cos x) / x^3. Their
    // series serve where rounding would spoil those.
    let x = max(spans, vec4(0.5));
    let is_short = spans < vec4(0.5);
    let mean_factors = select(sin(x) / x, 1.0 - spans * spans / 6.0, is_short);
    let slope_factors = select(3.0 * (sin(x) - x * cos(x)) / (x * x * x), 1.0 - spans * spans / 10.0, is_short);

    let angles = wave_angles(water, center + solid.position);
    let slopes = water.amplitudes * slope_factors * cos(angles);
    let normal = normalize(vec3(-dot(slopes, water.along_x), 1.0, -dot(slopes, water.along_z)));
    let height = water.extent.y - center.y + dot(water.amplitudes * mean_factors, sin(angles));
    return vec4(normal, dot(normal, vec3(solid.position.x, height, solid.position.z)));
}

// The part of a shape that is between a box's sides, judged by its bounds. The result has how far that part's centre is
// from the shape's in xyz, and its share in w.
fn part_between_sides(water: WaterBox, shape: Shape, solid: Convex, center: vec3f) -> vec4f {
    let widths = vec2(half_width(shape, solid, vec3(1.0, 0.0, 0.0)), half_width(shape, solid, vec3(0.0, 0.0, 1.0)));
    let middle = (center + solid.position).xz;
    let lower = max(-widths, -water.extent.xz - middle);
    let upper = min(widths, water.extent.xz - middle);
    let shares = saturate((upper - lower) / (2.0 * widths));
    let shift = 0.5 * (lower + upper);
    return select(vec4(shift.x, 0.0, shift.y, shares.x * shares.y), vec4(shift.x, 0.0, 0.0, shares.x), is_planar());
}

// The part of a shape that is in a box of water, in the box's axes and from the body's centre of mass.
fn part_in_water(water: WaterBox, shape: Shape, body: Body, center: vec3f) -> Submersion {
    let to_water = conjugate(water.rotation);
    let solid = convex(shape, rotate(to_water, -body.arm), compose(to_water, body.rotation));
    let bottom = vec4(0.0, 1.0, 0.0, -water.extent.y - center.y);
    let reaches_bottom = solid.position.y - half_width(shape, solid, bottom.xyz) < bottom.w;

    // What is below the bottom is taken from what is below the surface.
    var part = Submersion();
    var plane = surface_plane(water, shape, solid, center);
    for (var cut = 0u; cut <= u32(reaches_bottom); cut++) {
        let below = submersion_of(shape, solid, plane.xyz, plane.w, is_planar());
        let weight = select(-1.0, 1.0, cut == 0u);
        part.volume += weight * below.volume;
        part.moment += weight * below.moment;
        part.waterplane += max(weight, 0.0) * below.waterplane;
        part.whole_volume = below.whole_volume;
        plane = bottom;
    }
    let inside = part_between_sides(water, shape, solid, center);
    // A shape that the waves can reach stays awake, even while it lies dry in a trough.
    let from_surface = abs(center.y + solid.position.y - water.extent.y) - half_width(shape, solid, bottom.xyz);
    let is_in_waves = water.highest_crest > max(from_surface, 0.0) && inside.w > 0.0;
    if is_in_waves && has(body.flags, BODY_DYNAMIC) && tick.may_sleep == 1u {
        atomicOr(&claims[shape.body].votes, VOTE_RESTLESS);
    }
    let volume = max(part.volume, 0.0) * inside.w;
    let moment = part.moment * inside.w + inside.xyz * volume;
    return Submersion(volume, moment, part.waterplane * inside.w, part.whole_volume);
}

fn add_immersion(slot: u32, index: u32, part: Submersion, reach: f32) {
    let water = waters[index];
    let weight = water.density / water.greatest_density / unit_volume(reach);
    let moment = rotate(water.rotation, part.moment) * (weight / reach);
    atomicAdd(&immersions[slot].displacement, to_fixed(part.volume * weight));
    for (var axis = 0u; axis < 3u; axis++) {
        atomicAdd(&immersions[slot].moment[axis], to_fixed(moment[axis]));
    }
    atomicAdd(&immersions[slot].waterplane, to_fixed(part.waterplane * weight * reach));
    atomicAdd(&immersions[slot].submerged, to_fixed(part.volume / unit_volume(reach)));
    atomicMax(&immersions[slot].water, index + 1u);
}

fn run(item: u32) {
    let shape = shapes_at(kept_shapes_at(item));
    if !displaces_fluid(shape) || !is_awake(bodies_flags(shape.body)) {
        return;
    }
    let body = bodies_at(shape.body);
    let reach = dynamics_reach(shape.body);
    var volume = 0.0;
    for (var index = world_of(shape.body); index < arrayLength(&waters); index += tick.worlds) {
        let water = waters[index];
        let center = center_in_water(water, body);
        if is_near_water(water, center, reach) && has(shape.category | u32(water.mask == NONE), water.mask) {
            let part = part_in_water(water, shape, body, center);
            volume = part.whole_volume;
            if part.volume > LEAST_SHARE * volume {
                add_immersion(shape.body, index, part, reach);
            }
        }
    }
    if volume > 0.0 {
        atomicAdd(&immersions[shape.body].volume, to_fixed(volume / unit_volume(reach)));
    }
}
