// The part of a convex shape that lies below a plane.
//
// A sphere has a closed form. Any other shape is a surface of triangles, and each triangle's submerged part makes a
// pyramid with a point of the plane. The cut itself lies in the plane, and so adds nothing. That is exact for a box or
// a hull. A capsule, a cylinder or a cone is divided into facets, and a rounded core is stretched over its rounding.
// Both are then scaled to their true volume.
//
// A planar shape is a prism, or a sphere that stands for a disc. Its volume is its area, as if it were a metre deep.
#import geometry/convex

const FACETS: u32 = 16u;
// The bands of facets on each rounded rim.
const RIM_BANDS: u32 = 3u;
// A polygon of FACETS sides has the area of a circle whose radius is smaller than its own by this factor.
const FACET_STRETCH: f32 = 1.01304;

struct Submersion {
    volume: f32,
    // The submerged volume times its centroid.
    moment: vec3f,
    // The area of the cut.
    waterplane: f32,
    whole_volume: f32,
}

fn displaces_fluid(shape: Shape) -> bool {
    return shape.kind != SHAPE_NONE && shape.kind != SHAPE_CONCAVE && !has(shape.flags, SHAPE_SENSOR);
}

// Adds a triangle that faces outward. Its corners count from a point of the plane.
fn with_triangle(before: Submersion, corners: mat3x3f, up: vec3f) -> Submersion {
    let heights = up * corners;
    let next = mat3x3(corners[1], corners[2], corners[0]);
    let is_wet = heights < vec3(0.0);
    let crosses = is_wet != is_wet.yzx;
    let fractions = select(vec3(0.0), heights / select(vec3(1.0), heights - heights.yzx, crosses), crosses);
    let cuts = mat3x3(
        mix(corners[0], next[0], fractions.x),
        mix(corners[1], next[1], fractions.y),
        mix(corners[2], next[2], fractions.z),
    );
    // The wet part of each edge is fanned from a point on the waterline, along which the fan then has no area.
    let hub = select(corners[0], cuts * (0.5 * vec3f(crosses)), any(crosses));
    var sum = before;
    sum.whole_volume += determinant(corners) / 6.0;
    for (var edge = 0u; edge < 3u; edge++) {
        let tail = select(cuts[edge], corners[edge], is_wet[edge]);
        let head = select(cuts[edge], next[edge], is_wet.yzx[edge]);
        let area = 0.5 * cross(tail - hub, head - hub);
        let volume = dot(area, hub) / 3.0;
        sum.volume += volume;
        sum.moment += (hub + tail + head) * (0.25 * volume);
        sum.waterplane -= dot(area, up);
    }
    return sum;
}

fn scaled_submersion(part: Submersion, factor: f32) -> Submersion {
    return Submersion(part.volume * factor, part.moment * factor, part.waterplane * factor, part.whole_volume * factor);
}

// `depth` is that of the centre, and the moment is about the point of the plane above it.
fn sphere_submersion(radius: f32, up: vec3f, depth: f32, is_planar: bool) -> Submersion {
    let height = clamp(depth, -radius, radius);
    let half_chord = sqrt(max(radius * radius - height * height, 0.0));
    let cap = radius + height;
    var volume = PI * cap * cap * (radius - cap / 3.0);
    var sinking = 0.25 * PI * half_chord * half_chord * half_chord * half_chord;
    var waterplane = PI * half_chord * half_chord;
    var whole_volume = 4.0 / 3.0 * PI * radius * radius * radius;
    if is_planar {
        volume = radius * radius * arctangent(half_chord, -height) + height * half_chord;
        sinking = 2.0 / 3.0 * half_chord * half_chord * half_chord;
        waterplane = 2.0 * half_chord;
        whole_volume = PI * radius * radius;
    }
    return Submersion(volume, -up * (sinking + volume * depth), waterplane, whole_volume);
}

// A point of the outline of a revolved shape, as its distance from the axis and its height. The points run from the
// middle of the bottom to the middle of the top, with `bands` bands of facets on each rim.
fn outline_point(index: u32, bands: u32, rims: vec3f, rounding: f32) -> vec2f {
    let is_upper = index > bands + 1u;
    let from_pole = select(index, 2u * bands + 3u - index, is_upper);
    let angle = 0.5 * PI * f32(max(from_pole, 1u) - 1u) / f32(max(bands, 1u));
    let across = select(rims.x, rims.y, is_upper) * f32(from_pole > 0u) + rounding * sin(angle);
    return vec2(across * FACET_STRETCH, (rims.z + rounding * cos(angle)) * select(-1.0, 1.0, is_upper));
}

// The facets are symmetric about the vertical plane through the axis, so a log has no side that it prefers.
fn revolved_submersion(solid: Convex, up: vec3f, depth: f32) -> Submersion {
    // These are the radii of the bottom and of the top, and half the height.
    let first = abs(local_point(solid, solid.vertices));
    let rims = vec3(first.x, abs(local_point(solid, solid.vertices + 1u).x), first.y);
    let axis = solid.axes[1];
    let sideways = direction_or(cross(axis, up), solid.axes[0]);
    let frame = mat3x3(cross(axis, sideways), axis, sideways);
    let bands = select(0u, RIM_BANDS, solid.radius > 0.0);

    var sum = Submersion();
    for (var triangle = 0u; triangle < 2u * FACETS * (2u * bands + 3u); triangle++) {
        let band = triangle / (2u * FACETS);
        let is_second = triangle % 2u == 1u;
        let angles = 2.0 * PI / f32(FACETS) * (f32(triangle / 2u % FACETS) + vec2(0.0, 1.0));
        let lower = outline_point(band, bands, rims, solid.radius);
        let upper = outline_point(band + 1u, bands, rims, solid.radius);
        let behind = vec3(cos(angles.x), 1.0, sin(angles.x));
        let ahead = vec3(cos(angles.y), 1.0, sin(angles.y));
        let middle = select(behind * upper.xyx, ahead * upper.xyx, is_second);
        let last = select(ahead * upper.xyx, ahead * lower.xyx, is_second);
        let corners = frame * mat3x3(behind * lower.xyx, middle, last);
        let handedness = sign(determinant(frame));
        let offset = up * depth;
        let facing_out = mat3x3(
            corners[0] - offset,
            select(corners[2], corners[1], handedness > 0.0) - offset,
            select(corners[1], corners[2], handedness > 0.0) - offset,
        );
        sum = with_triangle(sum, facing_out, up);
    }
    if rims.x != rims.y {
        return sum;
    }
    // This is Steiner's formula for a cylinder.
    let r = solid.radius;
    let straight = 2.0 * rims.z * (rims.x + r) * (rims.x + r);
    let volume = PI * (straight + r * (2.0 * rims.x * rims.x + r * (PI * rims.x + 4.0 / 3.0 * r)));
    return scaled_submersion(sum, volume / max(sum.whole_volume, TINY));
}

// What a rounding adds to a polytope's volume along its edges and at its corners, by Steiner's formula. For a prism in
// the plane it is all that the rounding adds to the area.
fn rounding_at_edges(solid: Convex, is_planar: bool) -> f32 {
    let r = solid.radius;
    var sum = PI * r * r * select(4.0 / 3.0 * r, 1.0, is_planar);
    for (var record = solid.edges; record < solid.corners && r > 0.0; record += 2u) {
        let edge = unpack_edge(solid, geometry_pool_at(record).data);
        let along = local_point(solid, edge.head) - local_point(solid, edge.tail);
        let half_arc = acos(clamp(half_arc_cosine(geometry_pool_at(record + 1u)), -1.0, 1.0));
        sum += select(length(along) * half_arc * r * r, 0.5 * length(along.xy) * r, is_planar);
    }
    return sum;
}

fn polytope_submersion(solid: Convex, extent: vec3f, up: vec3f, depth: f32, is_planar: bool) -> Submersion {
    let stretch = (extent + solid.radius) / max(extent, vec3(TINY));
    var sum = Submersion();
    var area = 0.0;
    for (var face = solid.faces; face < solid.edges; face++) {
        let corners = corners_of(solid, geometry_pool_at(face).data);
        let hub = local_point(solid, corners.x);
        for (var corner = corners.x + 1u; corner + 1u < corners.y; corner++) {
            let tail = local_point(solid, corner);
            let head = local_point(solid, corner + 1u);
            area += 0.5 * length(cross(tail - hub, head - hub));
            let placed = solid.axes * mat3x3(hub * stretch, tail * stretch, head * stretch);
            sum = with_triangle(sum, placed - mat3x3(up, up, up) * depth, up);
        }
    }
    let core = sum.whole_volume / stretch.x / stretch.y / stretch.z;
    let with_faces = select(core + area * solid.radius, core / (2.0 * extent.z), is_planar);
    return scaled_submersion(sum, (with_faces + rounding_at_edges(solid, is_planar)) / max(sum.whole_volume, TINY));
}

// The part of a shape below the plane at the height `level` along `up`, in the frame that `solid` is placed in.
fn submersion_of(shape: Shape, solid: Convex, up: vec3f, level: f32, is_planar: bool) -> Submersion {
    // A plane that misses the shape is brought closer, which changes nothing but the rounding.
    let bounding_radius = 1.1 * length(shape.extent + shape.radius);
    let depth = clamp(level - dot(up, solid.position), -bounding_radius, bounding_radius);
    var part: Submersion;
    if shape.kind == SHAPE_SPHERE {
        part = sphere_submersion(shape.radius, up, depth, is_planar);
    } else if shape.kind == SHAPE_CAPSULE || shape.kind == SHAPE_REVOLVED {
        part = revolved_submersion(solid, up, depth);
    } else {
        part = polytope_submersion(solid, shape.extent, up, depth, is_planar);
    }
    part.volume = clamp(part.volume, 0.0, part.whole_volume);
    part.moment += (solid.position + up * depth) * part.volume;
    part.waterplane = max(part.waterplane, 0.0);
    return part;
}
