// The region of a force field or a kill field. An `offset` here leads from the centre of the field to a point, in world
// axes.
#import common/position
#import types/gameplay

#buffer read fields: array<Field>

// The offset of a body's centre of mass.
fn offset_in_field(field: Field, body: Body) -> vec3f {
    return body.arm - from_origin(body, field.cell, field.offset);
}

// The strength of a field that fades falls linearly, to zero at the field's radius.
fn strength_at(field: Field, offset: vec3f) -> f32 {
    return field.strength * select(1.0, 1.0 - length(offset) / max(field.radius, TINY), has(field.flags, FIELD_FADES));
}

// A region is a box grown by a radius, or all that lies outside such a box.
fn is_in_field(field: Field, offset: vec3f) -> bool {
    let beyond_box = max(abs(rotate(conjugate(field.rotation), offset)) - field.extent, vec3(0.0));
    return (length(beyond_box) <= field.radius) != has(field.flags, FIELD_OUTSIDE);
}
