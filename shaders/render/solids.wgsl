// Shapes, lit.

#import render/light
#import render/shape

// A static slab that rises above the target, with the eye on one side of its plane and the target on the other.
fn is_in_the_way(vertex: Vertex, body: TalusTransform) -> bool {
    let half = vertex.half_size;
    let axes = rotation_matrix(compose(body.rotation, vertex.rotation));
    let normal = axes * vec3f(3.0 * half < min(half.yzx, half.zxy));
    let center = talus_place(body, vertex.center);
    let is_tall = center.y + dot(abs(transpose(axes)[1]), half) > 0.0;
    return body.flags == TALUS_PRESENT && is_tall && dot(center, normal) * dot(center - camera.eye, normal) < 0.0;
}

fn surface_of(vertex: Vertex, projection: mat4x4f) -> Surface {
    let body = transforms[vertex.body];
    let position = position_of(vertex);
    let normal = rotate(compose(body.rotation, vertex.rotation), normalize(vertex.normal / vertex.scale));
    // A mirrored level has its winding reversed, so its backs are told by their normals.
    let is_back = all(vertex.half_size == vec3(0.0)) && dot(normal, camera.eye - position) < 0.0;
    let is_unseen = is_back || vertex.is_sensor == 1u || (camera.cuts_walls == 1u && is_in_the_way(vertex, body));
    return Surface(select(projection * vec4(position, 1.0), NOWHERE, is_unseen), position, normal, color_of(vertex.body));
}

@vertex
fn from_sun(vertex: Vertex) -> @builtin(position) vec4f {
    return surface_of(vertex, camera.to_sun).clip;
}

@vertex
fn from_eye(vertex: Vertex) -> Surface {
    return surface_of(vertex, camera.to_screen);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    return lit(surface.position, normalize(surface.normal), surface.color);
}
