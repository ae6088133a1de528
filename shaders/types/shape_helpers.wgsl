// Functions that come with the generated structs of `types/shape`.

// Whether a one-way shape ignores a contact whose normal, out of the shape and in its body's frame, is `normal`. The
// shape keeps only the contacts whose normals lie within 60 degrees of its direction.
fn is_wrong_way(shape: Shape, normal: vec3f) -> bool {
    return shape.one_way != 0u && dot(unpack4x8snorm(shape.one_way).xyz, normal) < 0.5;
}
