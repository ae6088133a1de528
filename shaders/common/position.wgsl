// A position is an integer cell plus an offset within it, so precision does not depend on where it is.
#import common/tick
#import types/body

// The vector from a body's origin to a position.
fn from_origin(body: Body, cell: vec3i, offset: vec3f) -> vec3f {
    return vec3f(cell - body.cell) * tick.cell_size + (offset - body.offset);
}

// The vector from the origin of `a` to that of `b`.
fn between(a: Body, b: Body) -> vec3f {
    return from_origin(a, b.cell, b.offset);
}

// Moves a body's origin. Returns false, and changes nothing, if that would take the body out of the world.
fn displace(body: ptr<function, Body>, by: vec3f) -> bool {
    let offset = (*body).offset + by;
    let cells = round(offset / tick.cell_size);
    if !is_finite(offset) || largest(abs(vec3f((*body).cell) + cells)) > f32(MAX_CELL) {
        return false;
    }
    (*body).cell += vec3i(cells);
    (*body).offset = offset - cells * tick.cell_size;
    return true;
}
