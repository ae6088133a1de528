// One invocation per shape slot. Pushes the shape's dynamic body with the blast's impulse on the area that the shape
// turns to it.
//
// That integral is taken over the faces of the shape's box that look toward the blast, with a grid of rays through
// each. A ray counts if it hits the shape itself before any other of its body, and pushes where it does.
//
// Reads the shape, its body, the blast and the tree. Writes the body's velocity sums.
#import blasts/blast
#import common/counts
#import common/for_each
#import constraint/pushes

#column read dynamics: Dynamics

// The rays along each edge of a face, for a box that is further from the blast than it is wide, and for any other.
const FAR_GRID: u32 = 4u;
const NEAR_GRID: u32 = 7u;
// The cells are graded as if the blast were at least this fraction of the box away.
const FINEST_CELL: f32 = 0.01;

// The part of a shape's box that is within the blast's reach, in the box's own frame.
struct Target {
    axes: mat3x3f,
    // These are measured from the blast's centre.
    lower: vec3f,
    upper: vec3f,
    grid: u32,
}

// In the plane a face is an edge, and all its rays lie in one row.
fn is_planar() -> bool {
    return launch.mode == 1u;
}

fn target_of(blast: Field, shape: Shape, body: Body) -> Target {
    let axes = rotation_matrix(compose(body.rotation, shape.rotation));
    let middle = (rotate(body.rotation, shape.position) - from_origin(body, blast.cell, blast.offset)) * axes;
    let half_size = shape.extent + shape.radius;
    let lower = middle - half_size;
    let upper = middle + half_size;
    // The blast's sphere is narrower where the box is further away along the other axes.
    let gaps = clamp(vec3(0.0), lower, upper);
    let reach = sqrt(max(blast.radius * blast.radius - length_squared(gaps) + gaps * gaps, vec3(0.0)));
    let grid = select(FAR_GRID, NEAR_GRID, length(gaps) < 2.0 * largest(half_size));
    return Target(axes, max(lower, -reach), min(upper, reach), grid);
}

// The point that is these fractions of the way across the box. On a face that is `height` from a blast and wider than
// that, the cells grow with their distance, since most of the impulse lands near the blast.
fn point_in(box: Target, fractions: vec3f, height: f32) -> vec3f {
    let size = box.upper - box.lower;
    let scale = max(vec3(height), FINEST_CELL * size);
    let graded = scale * sinh(mix(asinh(box.lower / scale), asinh(box.upper / scale), fractions));
    let is_near = size > max(vec3(height), abs(clamp(vec3(0.0), box.lower, box.upper)));
    return select(mix(box.lower, box.upper, fractions), graded, is_near);
}

// Whether a ray meets another shape of the same body on its way to the shape in `slot`.
fn is_behind_own_shape(blast: Field, direction: vec3f, distance: f32, slot: u32) -> bool {
    let body = shapes_body(slot);
    let end = distance - tick.slop;
    let start = max(distance - 2.0 * dynamics_reach(body), tick.margin);
    let ray = ray_from(blast, direction, start, end - start, slot, NONE);
    return end > start && cast_at_obstacles(ray, body).shape != NONE;
}

// Pushes through one cell of the grid of one face. Faces 0 to 2 are the lower ones along x, y and z.
fn push_through(blast: Field, shape: Shape, slot: u32, box: Target, face: u32, cell: u32) {
    let is_across = component_mask(face % 3u).xyz;
    let level = select(box.lower, box.upper, face >= 3u);
    let height = abs(dot(level, vec3f(is_across)));
    let cell_size = 1.0 / f32(select(box.grid, box.grid * box.grid, is_planar()));
    let in_face = select(vec2f(vec2(cell % box.grid, cell / box.grid)), vec2(f32(cell)), is_planar()) * cell_size;
    let corner = select(in_face.xxx, in_face.yyy, is_across.yzx);
    let first = point_in(box, corner, height);
    let last = point_in(box, corner + cell_size, height);
    // This is the mean of the cell's points, by Simpson's rule.
    var local = select((first + 4.0 * point_in(box, corner + 0.5 * cell_size, height) + last) / 6.0, level, is_across);
    var edges = select(last - first, vec3(1.0), is_across);
    if is_planar() {
        local.z = 0.0;
        edges.z = 1.0;
    }
    let direction = direction_or(box.axes * local, vec3(0.0, 1.0, 0.0));
    let cosine = abs(dot(local, vec3f(is_across))) / max(length(local), TINY);
    var area = cosine * edges.x * edges.y * edges.z;

    var visits = 0u;
    let ray = ray_from(blast, direction, 0.0, blast.radius, slot, NONE);
    let hit = cast_at_shape(no_hit_within(blast.radius), ray, slot, &visits);
    if hit.shape == NONE || is_behind_own_shape(blast, direction, hit.distance, slot) {
        return;
    }
    // The rays spread on their way from the box to the shape. From inside the shape they push on its far side.
    let distance = select(hit.distance, length(local), hit.distance == 0.0);
    let spread = min(distance / max(length(local), TINY), 2.0);
    area *= select(spread * spread, spread, is_planar());
    let body = bodies_at(shape.body);
    let arm = from_origin(body, blast.cell, blast.offset) + direction * distance - body.arm;
    let impulse = area * impulse_at(blast, direction, distance, slot, shape.body);
    add_push(shape.body, dynamics_inverse_mass(shape.body), impulse, arm);
}

fn run(slot: u32) {
    let blast = blast_on(slot);
    let shape = shapes_at(slot);
    if !acts_on(blast, shape) || has(shape.flags, SHAPE_PIECE | SHAPE_OUTLINE) {
        return;
    }
    let body = bodies_at(shape.body);
    let box = target_of(blast, shape, body);
    if !is_pushable(body.flags) || !is_awake(body.flags) || any(box.lower >= box.upper) {
        return;
    }
    let is_inside = all(box.lower <= vec3(0.0)) && all(box.upper >= vec3(0.0));
    for (var index = 0u; index < 6u * box.grid * box.grid; index++) {
        let face = index / (box.grid * box.grid);
        let faces_blast = select(box.lower[face % 3u] > 0.0, box.upper[face % 3u] < 0.0, face >= 3u);
        if (faces_blast || is_inside) && !(is_planar() && face % 3u == 2u) {
            push_through(blast, shape, slot, box, face, index % (box.grid * box.grid));
        }
    }
}
