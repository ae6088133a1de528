// What the shaders that place meshes share. They bind the bodies' poses as `current` and `previous`.

// The rows of the matrix that takes a mesh to the world, as Bevy keeps them. `in_body` has those of the mesh in its
// body.
fn world_from_local(body: TalusTransform, in_body: mat3x4f) -> mat3x4f {
    let columns = transpose(in_body);
    return transpose(mat4x3f(
        talus_rotate(body.rotation, columns[0]),
        talus_rotate(body.rotation, columns[1]),
        talus_rotate(body.rotation, columns[2]),
        talus_rotate(body.rotation, columns[3]) + body.position,
    ));
}

fn current_pose(slot: u32) -> TalusTransform {
    if slot >= arrayLength(&current) {
        return TalusTransform();
    }
    return current[slot];
}

// A body that was not there in the last frame has not moved.
fn previous_pose(slot: u32) -> TalusTransform {
    if slot >= arrayLength(&previous) || previous[slot].flags == 0u {
        return current[slot];
    }
    return previous[slot];
}
