// Draws shapes as lit solids. One instance is a shape, and one vertex is a corner of a triangle of its geometry.

#import render/light
#import render/shape

// A shape is a slab if it is this many times as large along two axes as along the third.
const SLAB_RATIO = 3.0;

// Whether a shape is a wall that hides the camera's target, which is the origin here: a static slab that rises above
// the target, with the eye on one side of its plane and the target on the other.
fn is_wall_in_the_way(vertex: ShapeVertex, body: TalusTransform) -> bool {
    let half = vertex.half_size;
    let axes = rotation_matrix(compose(body.rotation, vertex.rotation));
    // The normal is the slab's thin axis. It is zero for any other shape, which is then never in the way.
    let normal = axes * vec3f(SLAB_RATIO * half < min(half.yzx, half.zxy));
    let center = talus_place(body, vertex.center);
    let top = center.y + dot(abs(transpose(axes)[1]), half);
    let is_between = dot(center, normal) * dot(center - camera.eye, normal) < 0.0;
    let is_static = body.flags == TALUS_PRESENT;
    return is_static && top > 0.0 && is_between;
}

fn project_surface(vertex: ShapeVertex, projection: mat4x4f) -> Surface {
    let body = transforms[vertex.body];
    let position = vertex_position(vertex);
    let normal = rotate(compose(body.rotation, vertex.rotation), normalize(vertex.normal / vertex.scale));
    // A negative scale reverses the winding of a mesh or a height field, so its back faces are told by their normals.
    let is_concave = all(vertex.half_size == vec3(0.0));
    let is_back_face = is_concave && dot(normal, camera.eye - position) < 0.0;
    let is_cut_away = camera.cuts_walls == 1u && is_wall_in_the_way(vertex, body);
    let is_hidden = is_back_face || vertex.is_sensor == 1u || is_cut_away;
    let clip = select(projection * vec4(position, 1.0), HIDDEN, is_hidden);
    return Surface(clip, position, normal, body_color(vertex.body));
}

@vertex
fn shadow_vertex(vertex: ShapeVertex) -> @builtin(position) vec4f {
    return project_surface(vertex, camera.to_sun).clip;
}

@vertex
fn main_vertex(vertex: ShapeVertex) -> Surface {
    return project_surface(vertex, camera.to_screen);
}

@fragment
fn main_fragment(surface: Surface) -> @location(0) vec4f {
    return shade(surface.position, normalize(surface.normal), surface.color);
}
