// A mesh or a height field, stored in `geometry_pool` as src/shape/level/records.rs lays it out. Its tree is
// implicit, like the world's, with four triangles to a leaf. Indices are kept as floats, which hold them exactly.
#import geometry/convex
#import geometry/tree

struct ConcaveShape {
    axes: mat3x3f,
    origin: vec3f,
    scale: vec3f,
    flags: u32,
    leaves: u32,
    height: u32,
    // Where its sections start.
    materials: u32,
    nodes: u32,
    triangles: u32,
    vertices: u32,
    // Of a height field: its samples along x and z, and their spacing.
    samples: vec2i,
    spacing: vec2f,
}

fn concave_of(shape: Shape, body_position: vec3f, body_rotation: vec4f) -> ConcaveShape {
    let tree = geometry_pool_at(shape.hull);
    let grid = geometry_pool_at(shape.hull + 1u);
    let sizes = vec3u(tree.vector);
    let materials = shape.hull + 2u;
    let nodes = materials + sizes.z;
    let triangles = nodes + 2u * (sizes.x + sizes.x / 3u + MAX_TREE_HEIGHT + 1u);
    return ConcaveShape(
        rotation_matrix(compose(body_rotation, shape.rotation)),
        body_position + rotate(body_rotation, shape.heart),
        shape.scale, tree.data, sizes.x, sizes.y,
        materials, nodes, triangles, triangles + 2u * LEAF_TRIANGLES * sizes.x,
        vec2(i32(grid.vector.y), i32(grid.data)), grid.vector.xz,
    );
}

// These three go between the frame that the level is placed in and its own, unscaled one.
fn placed(l: ConcaveShape, point: vec3f) -> vec3f {
    let scaled = point * l.scale;
    return l.origin + l.axes * scaled;
}

fn unplaced(l: ConcaveShape, point: vec3f) -> vec3f {
    return (point - l.origin) * l.axes / l.scale;
}

fn concave_local_bounds(l: ConcaveShape, center: vec3f, half_axes: mat3x3f, radius: f32) -> Bounds {
    let m = transpose(l.axes) * half_axes;
    let middle = unplaced(l, center);
    return widen(Bounds(middle, middle), (abs(m[0]) + abs(m[1]) + abs(m[2]) + radius) / abs(l.scale) + 1e-6 * abs(middle));
}

fn node_record(l: ConcaveShape, tier: u32, leaf: u32) -> u32 {
    return l.nodes + 2u * slot_in_tree(l.leaves, tier, leaf >> (2u * tier));
}

fn node_bounds(l: ConcaveShape, tier: u32, leaf: u32) -> Bounds {
    let record = node_record(l, tier, leaf);
    return Bounds(geometry_pool_at(record).vector, geometry_pool_at(record + 1u).vector);
}

// The place of a leaf's first triangle. The others follow it.
fn first_triangle(l: ConcaveShape, leaf: u32) -> u32 {
    return geometry_pool_at(l.nodes + 2u * leaf).data;
}

// Of a height field: the cell of a triangle, and +1 if it has the cell's lower corner or else -1.
fn cell_of(l: ConcaveShape, place: u32) -> vec3i {
    let columns = u32(l.samples.x + (l.samples.x & 1));
    return vec3(i32(place / 2u % columns), i32(place / 2u / columns), 1 - 2 * i32(place & 1u));
}

fn sample_record(l: ConcaveShape, sample: vec2i) -> u32 {
    let within = clamp(sample, vec2(0), l.samples - 1);
    return l.triangles + u32(within.y * l.samples.x + within.x);
}

fn sample_point(l: ConcaveShape, sample: vec2i) -> vec3f {
    let ground = vec2f(sample) * l.spacing;
    return vec3(ground.x, geometry_pool_at(sample_record(l, sample)).vector.x, ground.y);
}

// The last samples of a row or column have no cell, and count as holes.
fn has_cell(l: ConcaveShape, cell: vec2i) -> bool {
    return all(cell >= vec2(0)) && geometry_pool_at(sample_record(l, cell)).data != NONE;
}

struct Corners {
    // As columns, in the level's own frame.
    points: mat3x3f,
    exist: vec3<bool>,
}

fn grid_corners(l: ConcaveShape, cell: vec3i, steps: array<vec2i, 3>) -> mat3x3f {
    let base = cell.xy + (1 - cell.z) / 2;
    return mat3x3(sample_point(l, base + cell.z * steps[0]), sample_point(l, base + cell.z * steps[1]), sample_point(l, base + cell.z * steps[2]));
}

fn mesh_corners(l: ConcaveShape, record: u32) -> Corners {
    let indices = geometry_pool_at(record).vector;
    let at = l.vertices + vec3u(max(indices, vec3(0.0)));
    return Corners(mat3x3(geometry_pool_at(at.x).vector, geometry_pool_at(at.y).vector, geometry_pool_at(at.z).vector), indices >= vec3(0.0));
}

// None exists at a hole, or past the last triangle.
fn triangle_corners(l: ConcaveShape, place: u32) -> Corners {
    if has(l.flags, CONCAVE_HEIGHT_FIELD) {
        let cell = cell_of(l, place);
        return Corners(grid_corners(l, cell, array(vec2(0, 0), vec2(0, 1), vec2(1, 0))), vec3(has_cell(l, cell.xy)));
    }
    return mesh_corners(l, l.triangles + 2u * place);
}

// For the edge that leaves each corner, the far corner of the triangle across it.
fn triangle_wings(l: ConcaveShape, place: u32) -> Corners {
    if has(l.flags, CONCAVE_HEIGHT_FIELD) {
        let cell = cell_of(l, place);
        let exist = vec3(has_cell(l, cell.xy - vec2(cell.z, 0)), true, has_cell(l, cell.xy - vec2(0, cell.z)));
        return Corners(grid_corners(l, cell, array(vec2(-1, 1), vec2(1, 1), vec2(1, -1))), exist);
    }
    return mesh_corners(l, l.triangles + 2u * place + 1u);
}

// The number that users know a triangle by, and that of its material.
fn triangle_numbers(l: ConcaveShape, place: u32) -> vec2u {
    if has(l.flags, CONCAVE_HEIGHT_FIELD) {
        let cell = cell_of(l, place);
        return vec2(2u * u32(cell.y * (l.samples.x - 1) + cell.x) + (place & 1u), geometry_pool_at(sample_record(l, cell.xy)).data);
    }
    return vec2(geometry_pool_at(l.triangles + 2u * place).data, geometry_pool_at(l.triangles + 2u * place + 1u).data);
}

// The shared unit triangle, stretched onto three corners. Its third axis is its normal.
fn triangle_core(l: ConcaveShape, corners: mat3x3f) -> Convex {
    let scale = l.scale;
    let u = l.axes * ((corners[1] - corners[0]) * scale);
    let v = l.axes * ((corners[2] - corners[0]) * scale);
    let axes = mat3x3(u, v, direction_or(cross(u, v), l.axes[1]));
    let first = UNIT_TRIANGLE;
    return Convex(axes, placed(l, corners[0]), 0.0, vec3(1.0), SHAPE_CONCAVE, first, first + 3u, first + 5u, first + 11u);
}

// Along its normal, +1 or -1 for the side of a triangle that faces a point, or 0 if that side is not solid.
fn side_toward(l: ConcaveShape, triangle: Convex, point: vec3f) -> f32 {
    let side = select(-1.0, 1.0, dot(point - triangle.position, triangle.axes[2]) >= 0.0);
    let is_front = side * sign(l.scale.x * l.scale.y * l.scale.z) > 0.0;
    return side * f32(is_front || has(l.flags, CONCAVE_TWO_SIDED));
}

// A walk over the triangles whose leaves lie along a ray, in the level's own frame.
struct Trail {
    origin: vec3f,
    inverse: vec3f,
    padding: vec3f,
    leaf: u32,
    tier: u32,
    visits: u32,
}

fn begin_traversal(l: ConcaveShape, direction: vec3f, radius: f32) -> Trail {
    let origin = unplaced(l, vec3(0.0));
    return Trail(origin, reciprocal(direction * l.axes / l.scale), radius / abs(l.scale) + 1e-6 * (abs(origin) + 1.0), 0u, l.height, 0u);
}

// The first triangle of the next leaf within `reach`, or NONE.
fn next_leaf(l: ConcaveShape, trail: ptr<function, Trail>, reach: f32) -> u32 {
    var leaf = (*trail).leaf;
    var tier = (*trail).tier;
    var found = NONE;
    while leaf < l.leaves && found == NONE {
        let hit = crosses(widen(node_bounds(l, tier, leaf), (*trail).padding), (*trail).origin, (*trail).inverse, reach);
        found = select(NONE, leaf, hit && tier == 0u);
        advance_traversal(&leaf, &tier, hit, l.height);
        (*trail).visits++;
    }
    (*trail).leaf = leaf;
    (*trail).tier = tier;
    if found == NONE {
        return NONE;
    }
    return first_triangle(l, found);
}
