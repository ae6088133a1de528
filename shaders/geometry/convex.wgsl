// Every shape is a convex core grown by a radius. The core is a point, a segment or a polytope, stored in
// `geometry_pool` as src/shape/records.rs lays it out; spheres, capsules and boxes scale a shared unit core.
//
// A cylinder or a cone is stored as a prism or pyramid inside it, whose first two vertices are the ends of
// a side edge. Turned about its axis until that edge faces a direction, it is exact in that direction.
#import common/math
#import types/shape

#column read geometry_pool: PoolRecord

struct Convex {
    axes: mat3x3f,
    position: vec3f,
    radius: f32,
    scale: vec3f,
    kind: u32,
    // Where each section of the core's records starts, and so where the one before ends.
    vertices: u32,
    faces: u32,
    edges: u32,
    corners: u32,
}

// A direction from one shape toward another, and the gap between their surfaces along it.
struct Axis {
    normal: vec3f,
    separation: f32,
}

struct Edge {
    tail: u32,
    head: u32,
    left_face: u32,
    right_face: u32,
}

fn convex(shape: Shape, body_position: vec3f, body_rotation: vec4f) -> Convex {
    let faces = shape.hull + extractBits(shape.hull_size, 0u, 8u);
    let edges = faces + extractBits(shape.hull_size, 8u, 8u);
    return Convex(
        rotation_matrix(compose(body_rotation, shape.rotation)),
        body_position + rotate(body_rotation, shape.position),
        shape.radius,
        select(shape.extent, vec3(1.0), shape.kind >= SHAPE_HULL),
        shape.kind,
        shape.hull,
        faces,
        edges,
        edges + 2u * extractBits(shape.hull_size, 16u, 16u),
    );
}

fn local_point(c: Convex, record: u32) -> vec3f {
    return geometry_pool_at(record).vector * c.scale;
}

fn point_of(c: Convex, record: u32) -> vec3f {
    return c.position + c.axes * local_point(c, record);
}

fn unpack_edge(c: Convex, data: u32) -> Edge {
    let bytes = (vec4(data) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
    return Edge(c.vertices + bytes.x, c.vertices + bytes.y, c.faces + bytes.z, c.faces + bytes.w);
}

// The first record of a face's corners, and one past the last.
fn corners_of(c: Convex, face_data: u32) -> vec2u {
    let first = c.corners + (face_data & 0xffffu);
    return vec2(first, first + (face_data >> 16u));
}

// The origin, as a core.
fn origin_core() -> Convex {
    return Convex(mat3x3f(), vec3(0.0), 0.0, vec3(0.0), SHAPE_SPHERE, 0u, 1u, 1u, 1u);
}

fn is_curved(a: Convex, b: Convex) -> bool {
    return a.kind == SHAPE_REVOLVED || b.kind == SHAPE_REVOLVED;
}

// Turns a cylinder or a cone about its axis until its first side edge faces a direction, unless the sine between that
// and the axis is under `least_lean`.
fn turned_toward(c: Convex, direction: vec3f, least_lean: f32) -> Convex {
    var turned = c;
    let across = vec2(dot(direction, c.axes[0]), dot(direction, c.axes[2]));
    if c.kind == SHAPE_REVOLVED && dot(across, across) > least_lean * least_lean {
        let unit = normalize(across);
        turned.axes[0] = unit.x * c.axes[0] + unit.y * c.axes[2];
        turned.axes[2] = unit.x * c.axes[2] - unit.y * c.axes[0];
    }
    return turned;
}

// One that stands on its end is left as it is, or rounding would spin it about.
fn facing(c: Convex, direction: vec3f) -> Convex {
    return turned_toward(c, direction, 3e-4);
}

// The record of the vertex that lies furthest along a direction, which the convex has to be facing.
fn support_record(c: Convex, direction: vec3f) -> u32 {
    let local = (direction * c.axes) * c.scale;
    var best = c.vertices;
    var height = -FAR;
    var record = c.vertices;
    loop {
        let candidate = dot(geometry_pool_at(record).vector, local);
        best = select(best, record, candidate > height);
        height = max(height, candidate);
        record++;
        if record >= select(c.faces, c.vertices + 2u, c.kind == SHAPE_REVOLVED) {
            break;
        }
    }
    return best;
}

fn support(c: Convex, direction: vec3f) -> vec3f {
    let turned = turned_toward(c, direction, 1e-9);
    return point_of(turned, support_record(turned, direction));
}

// The gap between two cores along a direction from a to b.
fn separation_along(a: Convex, b: Convex, direction: vec3f) -> f32 {
    return dot(support(b, -direction) - support(a, direction), direction);
}
