// Convex shapes and their support function.
//
// Every convex shape is a core grown by a radius. The core is a point, a segment or a polytope, stored in
// `geometry_pool` as src/shape/records.rs lays it out. Spheres, capsules and boxes scale a shared unit core.
//
// A cylinder or a cone (a "revolved" shape) is stored as a prism or pyramid inside it, whose first two vertices are the
// ends of a side edge. Turned about its axis until that edge faces a direction, the prism is exact in that direction.
#import common/math
#import types/shape

#column read geometry_pool: PoolRecord

// These are sines of the angle between a direction and the axis of a revolved shape. Under them, `facing` and `support`
// do not turn the shape. Without the first, rounding would spin a cylinder that stands on its end.
const MIN_FACING_SINE: f32 = 3e-4;
const MIN_SUPPORT_SINE: f32 = 1e-9;

// A core, placed in the frame of the caller's choice.
struct Convex {
    axes: mat3x3f,
    position: vec3f,
    radius: f32,
    scale: vec3f,
    kind: u32,
    // These four are the first records of the core's sections. Each section ends where the next begins.
    vertices: u32,
    faces: u32,
    // An edge has two records: its direction, and its arc on the Gauss map.
    edges: u32,
    // The corners are the positions of each face's vertices, face by face.
    corners: u32,
}

// A direction from one shape toward another, and the gap between them along it, which is negative for an overlap.
struct Axis {
    normal: vec3f,
    separation: f32,
}

// The records of an edge's two vertices and two faces.
struct Edge {
    tail: u32,
    head: u32,
    left_face: u32,
    right_face: u32,
}

fn convex(shape: Shape, body_position: vec3f, body_rotation: vec4f) -> Convex {
    let vertex_count = extractBits(shape.record_counts, 0u, 8u);
    let face_count = extractBits(shape.record_counts, 8u, 8u);
    let edge_count = extractBits(shape.record_counts, 16u, 16u);
    let faces = shape.first_record + vertex_count;
    let edges = faces + face_count;
    return Convex(
        rotation_matrix(compose(body_rotation, shape.rotation)),
        body_position + rotate(body_rotation, shape.position),
        shape.radius,
        select(shape.extent, vec3(1.0), shape_has_own_core(shape.kind)),
        shape.kind,
        shape.first_record,
        faces,
        edges,
        edges + 2u * edge_count,
    );
}

// Returns a vertex or a corner in the core's own frame.
fn local_point(core: Convex, record: u32) -> vec3f {
    return geometry_pool_at(record).vector * core.scale;
}

// Returns a vertex or a corner in the frame that the core is placed in.
fn point_of(core: Convex, record: u32) -> vec3f {
    return core.position + core.axes * local_point(core, record);
}

// `edge_data` is the data of an edge's first record, which holds four indices of a byte each.
fn unpack_edge(core: Convex, edge_data: u32) -> Edge {
    let bytes = (vec4(edge_data) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
    return Edge(core.vertices + bytes.x, core.vertices + bytes.y, core.faces + bytes.z, core.faces + bytes.w);
}

// An edge is the outermost part of its core in the directions on the arc between the normals of its two faces. Its
// second record holds the middle of that arc, and this function returns the cosine of half the arc.
fn half_arc_cosine(arc: PoolRecord) -> f32 {
    return bitcast<f32>(arc.data);
}

// Returns the record of a face's first corner, and the record after its last.
fn corners_of(core: Convex, face_data: u32) -> vec2u {
    let first = core.corners + (face_data & 0xffffu);
    let corner_count = face_data >> 16u;
    return vec2(first, first + corner_count);
}

// Returns a core that is a single point at the origin.
fn origin_core() -> Convex {
    return Convex(mat3x3f(), vec3(0.0), 0.0, vec3(0.0), SHAPE_SPHERE, 0u, 1u, 1u, 1u);
}

// Whether either core is a cylinder or a cone.
fn is_curved(a: Convex, b: Convex) -> bool {
    return a.kind == SHAPE_REVOLVED || b.kind == SHAPE_REVOLVED;
}

// Turns a cylinder or a cone about its axis until its first side edge faces a direction, unless the sine between the
// direction and the axis is under `min_sine`. Any other core is returned as it is.
fn turned_toward(core: Convex, direction: vec3f, min_sine: f32) -> Convex {
    var turned = core;
    let across = vec2(dot(direction, core.axes[0]), dot(direction, core.axes[2]));
    if core.kind == SHAPE_REVOLVED && dot(across, across) > min_sine * min_sine {
        let unit = normalize(across);
        turned.axes[0] = unit.x * core.axes[0] + unit.y * core.axes[2];
        turned.axes[2] = unit.x * core.axes[2] - unit.y * core.axes[0];
    }
    return turned;
}

// Makes the faces and edges of a cylinder or a cone exact in a direction.
fn facing(core: Convex, direction: vec3f) -> Convex {
    return turned_toward(core, direction, MIN_FACING_SINE);
}

// Returns the record of the vertex that lies furthest along a direction. A cylinder or a cone has to be facing that
// direction already, so only its first two vertices are tried.
fn support_record(core: Convex, direction: vec3f) -> u32 {
    let local_direction = (direction * core.axes) * core.scale;
    var best = core.vertices;
    var best_height = -FAR;
    var record = core.vertices;
    loop {
        let height = dot(geometry_pool_at(record).vector, local_direction);
        best = select(best, record, height > best_height);
        best_height = max(best_height, height);
        record++;
        if record >= select(core.faces, core.vertices + 2u, core.kind == SHAPE_REVOLVED) {
            break;
        }
    }
    return best;
}

// Returns the point of a core that lies furthest along a direction.
fn support(core: Convex, direction: vec3f) -> vec3f {
    let turned = turned_toward(core, direction, MIN_SUPPORT_SINE);
    return point_of(turned, support_record(turned, direction));
}

// Returns the gap between two cores along a direction from a to b. The radii are left out.
fn separation_along(a: Convex, b: Convex, direction: vec3f) -> f32 {
    return dot(support(b, -direction) - support(a, direction), direction);
}
