// Concave shapes: triangle meshes and height fields.
//
// One is stored in `geometry_pool` as src/shape/concave/records.rs lays it out. It has an implicit tree (see
// `geometry/tree`) with four triangles to a leaf. Indices are kept as floats, which hold them exactly.
//
// A triangle has two indices. Its "place" says where it is stored, and its "number" is what users know it by.
#import geometry/convex
#import geometry/tree

const CONCAVE_HEADER_RECORDS: u32 = 2u;
// The rounding error of a point that is taken into a concave shape's frame, as a fraction of its coordinates.
const CONCAVE_ROUNDING: f32 = 1e-6;

// A concave shape, placed in the frame of the caller's choice. Its "local" frame is its own, before scaling.
struct ConcaveShape {
    axes: mat3x3f,
    origin: vec3f,
    scale: vec3f,
    flags: u32,
    // The number of leaves in its tree, and the height of the root.
    leaves: u32,
    height: u32,
    // These four are the first records of its sections. A height field has its samples in place of the triangles.
    materials: u32,
    nodes: u32,
    triangles: u32,
    vertices: u32,
    // A height field has this many samples along x and z, this far apart.
    samples: vec2i,
    spacing: vec2f,
}

fn concave_of(shape: Shape, body_position: vec3f, body_rotation: vec4f) -> ConcaveShape {
    let header = geometry_pool_at(shape.first_record);
    let grid = geometry_pool_at(shape.first_record + 1u);
    let leaves = u32(header.vector.x);
    let root_height = u32(header.vector.y);
    let material_count = u32(header.vector.z);
    let materials = shape.first_record + CONCAVE_HEADER_RECORDS;
    let nodes = materials + material_count;
    // A node has two records, and so has a mesh's triangle.
    let triangles = nodes + 2u * (leaves + leaves / 3u + MAX_TREE_HEIGHT + 1u);
    let vertices = triangles + 2u * LEAF_TRIANGLES * leaves;
    return ConcaveShape(
        rotation_matrix(compose(body_rotation, shape.rotation)),
        // A concave shape keeps its origin in `inner_center`.
        body_position + rotate(body_rotation, shape.inner_center),
        shape.scale,
        header.data,
        leaves,
        root_height,
        materials,
        nodes,
        triangles,
        vertices,
        vec2(i32(grid.vector.y), i32(grid.data)),
        grid.vector.xz,
    );
}

fn from_concave_local(concave: ConcaveShape, point: vec3f) -> vec3f {
    let scaled = point * concave.scale;
    return concave.origin + concave.axes * scaled;
}

fn to_concave_local(concave: ConcaveShape, point: vec3f) -> vec3f {
    return (point - concave.origin) * concave.axes / concave.scale;
}

// Returns bounds in the local frame around an oriented box that is grown by a radius.
fn concave_local_bounds(concave: ConcaveShape, center: vec3f, half_axes: mat3x3f, radius: f32) -> Bounds {
    let local_axes = transpose(concave.axes) * half_axes;
    let middle = to_concave_local(concave, center);
    let half_size = (abs(local_axes[0]) + abs(local_axes[1]) + abs(local_axes[2]) + radius) / abs(concave.scale);
    return widen(Bounds(middle, middle), half_size + CONCAVE_ROUNDING * abs(middle));
}

// Returns the first record of the node of this height that is over a leaf.
fn node_record(concave: ConcaveShape, height: u32, leaf: u32) -> u32 {
    return concave.nodes + 2u * slot_in_tree(concave.leaves, height, node_index(height, leaf));
}

fn node_bounds(concave: ConcaveShape, height: u32, leaf: u32) -> Bounds {
    let record = node_record(concave, height, leaf);
    return Bounds(geometry_pool_at(record).vector, geometry_pool_at(record + 1u).vector);
}

// Returns the place of a leaf's first triangle. The leaf's other triangles follow that one.
fn first_triangle(concave: ConcaveShape, leaf: u32) -> u32 {
    return geometry_pool_at(concave.nodes + 2u * leaf).data;
}

// A triangle of a height field, which is half of a cell.
struct GridTriangle {
    cell: vec2i,
    // This is +1 for the half at the cell's lower corner, and -1 for the other, which is the first turned half round.
    side: i32,
}

// A leaf is two neighbouring cells of a row, so places are counted as if each row had an even number of samples.
fn grid_triangle(concave: ConcaveShape, place: u32) -> GridTriangle {
    let columns = u32(concave.samples.x + (concave.samples.x & 1));
    let cell = place / 2u;
    return GridTriangle(vec2(i32(cell % columns), i32(cell / columns)), 1 - 2 * i32(place & 1u));
}

fn sample_record(concave: ConcaveShape, sample: vec2i) -> u32 {
    let within = clamp(sample, vec2(0), concave.samples - 1);
    return concave.triangles + u32(within.y * concave.samples.x + within.x);
}

fn sample_point(concave: ConcaveShape, sample: vec2i) -> vec3f {
    let ground = vec2f(sample) * concave.spacing;
    return vec3(ground.x, geometry_pool_at(sample_record(concave, sample)).vector.x, ground.y);
}

// Whether a cell is solid. The last samples of a row or a column have no cell, and count as holes.
fn has_cell(concave: ConcaveShape, cell: vec2i) -> bool {
    return all(cell >= vec2(0)) && geometry_pool_at(sample_record(concave, cell)).data != NONE;
}

// Three vertices, of which some may be missing.
struct Corners {
    // The columns are the vertices, in the local frame.
    points: mat3x3f,
    exist: vec3<bool>,
}

// Returns three samples. `steps` lead to them from the triangle's right-angled corner, as they would for the side +1.
fn grid_corners(concave: ConcaveShape, triangle: GridTriangle, steps: array<vec2i, 3>) -> mat3x3f {
    let base = triangle.cell + (1 - triangle.side) / 2;
    return mat3x3(
        sample_point(concave, base + triangle.side * steps[0]),
        sample_point(concave, base + triangle.side * steps[1]),
        sample_point(concave, base + triangle.side * steps[2]),
    );
}

// Returns the three vertices that a record lists. A negative index stands for none.
fn mesh_corners(concave: ConcaveShape, record: u32) -> Corners {
    let indices = geometry_pool_at(record).vector;
    let records = concave.vertices + vec3u(max(indices, vec3(0.0)));
    let points = mat3x3(
        geometry_pool_at(records.x).vector,
        geometry_pool_at(records.y).vector,
        geometry_pool_at(records.z).vector,
    );
    return Corners(points, indices >= vec3(0.0));
}

// Returns a triangle's corners. None of them exists at a hole, or past the last triangle.
fn triangle_corners(concave: ConcaveShape, place: u32) -> Corners {
    if has(concave.flags, CONCAVE_HEIGHT_FIELD) {
        let triangle = grid_triangle(concave, place);
        let points = grid_corners(concave, triangle, array(vec2(0, 0), vec2(0, 1), vec2(1, 0)));
        return Corners(points, vec3(has_cell(concave, triangle.cell)));
    }
    return mesh_corners(concave, concave.triangles + 2u * place);
}

// Returns a triangle's wing vertices: for the edge that leaves each corner, the far corner of the triangle across that
// edge. An edge with no wing is a border.
fn triangle_wings(concave: ConcaveShape, place: u32) -> Corners {
    if has(concave.flags, CONCAVE_HEIGHT_FIELD) {
        let triangle = grid_triangle(concave, place);
        let exist = vec3(
            has_cell(concave, triangle.cell - vec2(triangle.side, 0)),
            true,
            has_cell(concave, triangle.cell - vec2(0, triangle.side)),
        );
        return Corners(grid_corners(concave, triangle, array(vec2(-1, 1), vec2(1, 1), vec2(1, -1))), exist);
    }
    return mesh_corners(concave, concave.triangles + 2u * place + 1u);
}

struct TriangleIds {
    number: u32,
    // This counts from `ConcaveShape::materials`. In a shape with no materials it is past the end of that section.
    material: u32,
}

fn triangle_ids(concave: ConcaveShape, place: u32) -> TriangleIds {
    if has(concave.flags, CONCAVE_HEIGHT_FIELD) {
        let cell = grid_triangle(concave, place).cell;
        let number = 2u * u32(cell.y * (concave.samples.x - 1) + cell.x) + (place & 1u);
        return TriangleIds(number, geometry_pool_at(sample_record(concave, cell)).data);
    }
    let record = concave.triangles + 2u * place;
    return TriangleIds(geometry_pool_at(record).data, geometry_pool_at(record + 1u).data);
}

// Returns a triangle as a core: the shared unit triangle, stretched onto three local corners. Its position is the first
// corner, its first two axes lead to the other corners, and its third axis is its unit normal.
fn triangle_core(concave: ConcaveShape, corners: mat3x3f) -> Convex {
    let scale = concave.scale;
    let u = concave.axes * ((corners[1] - corners[0]) * scale);
    let v = concave.axes * ((corners[2] - corners[0]) * scale);
    let axes = mat3x3(u, v, direction_or(cross(u, v), concave.axes[1]));
    let position = from_concave_local(concave, corners[0]);
    // The unit triangle has three vertices, two faces, and three edges of two records each.
    let faces = UNIT_TRIANGLE + 3u;
    let edges = faces + 2u;
    return Convex(axes, position, 0.0, vec3(1.0), SHAPE_CONCAVE, UNIT_TRIANGLE, faces, edges, edges + 6u);
}

// Returns -1 if the scale mirrors the shape, which reverses the winding of its triangles, and otherwise +1.
fn winding_of(concave: ConcaveShape) -> f32 {
    return sign(concave.scale.x * concave.scale.y * concave.scale.z);
}

// Returns +1 if a triangle's normal faces a point and -1 if it faces away, or 0 if the point's side is not solid.
fn side_toward(concave: ConcaveShape, triangle: Convex, point: vec3f) -> f32 {
    let side = select(-1.0, 1.0, dot(point - triangle.position, triangle.axes[2]) >= 0.0);
    let is_front = side * winding_of(concave) > 0.0;
    return side * f32(is_front || has(concave.flags, CONCAVE_TWO_SIDED));
}

// A traversal of the leaves that a ball passes as it moves along a ray. The vectors are in the local frame.
struct ConcaveTraversal {
    origin: vec3f,
    inverse_direction: vec3f,
    padding: vec3f,
    // The node that is to be visited next.
    leaf: u32,
    height: u32,
    visits: u32,
}

// The ray starts at the origin of the frame that the shape is placed in.
fn begin_traversal(concave: ConcaveShape, direction: vec3f, radius: f32) -> ConcaveTraversal {
    let origin = to_concave_local(concave, vec3(0.0));
    let inverse_direction = reciprocal(direction * concave.axes / concave.scale);
    let padding = radius / abs(concave.scale) + CONCAVE_ROUNDING * (abs(origin) + 1.0);
    return ConcaveTraversal(origin, inverse_direction, padding, 0u, concave.height, 0u);
}

// Goes on to the next leaf within `reach` times the direction. Returns the place of its first triangle, or NONE.
fn next_leaf(concave: ConcaveShape, traversal: ptr<function, ConcaveTraversal>, reach: f32) -> u32 {
    var leaf = (*traversal).leaf;
    var height = (*traversal).height;
    var found = NONE;
    while leaf < concave.leaves && found == NONE {
        let bounds = widen(node_bounds(concave, height, leaf), (*traversal).padding);
        let hit = ray_hits_bounds(bounds, (*traversal).origin, (*traversal).inverse_direction, reach);
        found = select(NONE, leaf, hit && height == 0u);
        advance_traversal(&leaf, &height, hit, concave.height);
        (*traversal).visits++;
    }
    (*traversal).leaf = leaf;
    (*traversal).height = height;
    if found == NONE {
        return NONE;
    }
    return first_triangle(concave, found);
}
