// The planes that stand for the shapes near a particle through a substep. Normals are in octahedral form.
#import particles/status

#texture read contact_planes: ContactPlane

fn fold(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2(-1.0), vec2(1.0), point >= vec2(0.0));
}

fn packed(normal: vec3f) -> u32 {
    let flat = normal.xy / max(dot(abs(normal), vec3(1.0)), TINY);
    return pack2x16snorm(select(flat, fold(flat), normal.z < 0.0));
}

fn normal_of(wall: ContactPlane) -> vec3f {
    let flat = unpack2x16snorm(wall.normal);
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    return normalize(vec3(select(flat, fold(flat), z < 0.0), z));
}

fn height_over(wall: ContactPlane, position: vec3f) -> f32 {
    return dot(normal_of(wall), position) - wall.offset;
}
