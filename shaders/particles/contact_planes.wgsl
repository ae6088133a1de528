// The planes that stand in for the shapes near a particle through a substep.
//
// Each particle has CONTACT_PLANES of them. The unused ones come last, and have an offset of -FAR, so that the particle
// is always far above them. A normal is stored as a point on an unfolded octahedron, in two 16-bit numbers.
#import geometry/convex
#import particles/set

#texture read contact_planes: ContactPlane

const NO_PLANE = ContactPlane(0u, -FAR, NONE, 0.0);

fn contact_plane_of(slot: u32, index: u32) -> ContactPlane {
    return contact_planes_at(CONTACT_PLANES * slot + index);
}

fn is_plane(plane: ContactPlane) -> bool {
    return plane.offset > -FAR;
}

// Takes the octahedron's lower half to the corners of the square, and back.
fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2(-1.0), vec2(1.0), point >= vec2(0.0));
}

fn pack_plane_normal(normal: vec3f) -> u32 {
    let point = normal.xy / max(dot(abs(normal), vec3(1.0)), TINY);
    return pack2x16snorm(select(point, fold_octahedron(point), normal.z < 0.0));
}

fn unpack_plane_normal(packed: u32) -> vec3f {
    let point = unpack2x16snorm(packed);
    let z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(select(point, fold_octahedron(point), z < 0.0), z));
}

fn plane_normal(plane: ContactPlane) -> vec3f {
    return unpack_plane_normal(plane.normal);
}

fn height_over_plane(plane: ContactPlane, position: vec3f) -> f32 {
    return dot(plane_normal(plane), position) - plane.offset;
}

// The plane that a point has an axis to. It is lowered for a point that starts inside the shape, which then leaves at
// the push-out speed.
fn plane_under(point: vec3f, axis: Axis, body: u32, friction: f32) -> ContactPlane {
    let packed = pack_plane_normal(axis.normal);
    let height = max(axis.separation, particle_radius() - tick.push_speed * own.step);
    return ContactPlane(packed, dot(unpack_plane_normal(packed), point) - height, body, friction);
}
