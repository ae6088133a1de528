// The planes that stand in for the shapes near a particle through a substep.
//
// Each particle has CONTACT_PLANES of them. The unused ones come last, and have an offset of -FAR, so that the particle
// is always far above them. A normal is stored as a point on an unfolded octahedron, in two 16-bit numbers.
#import particles/status

#texture read contact_planes: ContactPlane

fn contact_plane_of(slot: u32, index: u32) -> ContactPlane {
    return contact_planes_at(CONTACT_PLANES * slot + index);
}

// Takes the octahedron's lower half to the corners of the square, and back.
fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2(-1.0), vec2(1.0), point >= vec2(0.0));
}

fn pack_plane_normal(normal: vec3f) -> u32 {
    let point = normal.xy / max(dot(abs(normal), vec3(1.0)), TINY);
    return pack2x16snorm(select(point, fold_octahedron(point), normal.z < 0.0));
}

fn plane_normal(plane: ContactPlane) -> vec3f {
    let point = unpack2x16snorm(plane.normal);
    let z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(select(point, fold_octahedron(point), z < 0.0), z));
}

fn height_over_plane(plane: ContactPlane, position: vec3f) -> f32 {
    return dot(plane_normal(plane), position) - plane.offset;
}
