// Where a body's centre of mass lies in a field.
#import common/position
#import types/gameplay

#buffer read fields: array<Field>

// From the centre of the field.
fn place_in(field: Field, body: Body) -> vec3f {
    return body.arm - from_origin(body, field.cell, field.offset);
}

fn strength_at(field: Field, place: vec3f) -> f32 {
    return field.strength * select(1.0, 1.0 - length(place) / max(field.radius, TINY), has(field.flags, FIELD_FADES));
}

// A region is a box grown by a radius, or all that lies outside one.
fn is_within(field: Field, place: vec3f) -> bool {
    let beyond = max(abs(rotate(conjugate(field.rotation), place)) - field.extent, vec3(0.0));
    return (length(beyond) <= field.radius) != has(field.flags, FIELD_OUTSIDE);
}
