// Converts a body to the layout that is offered to renderers and to the user's compute passes.

#import common/math
#import types/body
#import types/drawing
#import types/public

// The vector from the viewpoint to a position.
fn seen_from(origin: Viewpoint, cell: vec3i, offset: vec3f) -> vec3f {
    return vec3f(cell - origin.cell) * origin.cell_size + (offset - origin.offset);
}

fn transform_of(body: Body, origin: Viewpoint) -> TalusTransform {
    if (body.flags & (BODY_EXISTS | BODY_DISABLED)) != BODY_EXISTS {
        return TalusTransform();
    }
    let kind = select(0u, TALUS_DYNAMIC, has(body.flags, BODY_DYNAMIC))
        | select(0u, TALUS_KINEMATIC, has(body.flags, BODY_KINEMATIC));
    let flags = TALUS_PRESENT | kind | select(0u, TALUS_ASLEEP, has(body.flags, BODY_ASLEEP));
    return TalusTransform(seen_from(origin, body.cell, body.offset), flags, body.rotation);
}
