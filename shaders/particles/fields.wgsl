// Which fields act on a particle.
#import common/field_region
#import particles/set

// The vector from the centre of a field to a particle.
fn offset_from_field(field: Field, position: vec3f) -> vec3f {
    return vec3f(sets_cell(own_set) - field.cell) * tick.cell_size + (position - field.offset);
}

fn acts_on_particle(field: Field, position: vec3f) -> bool {
    let is_named = field.mask == NONE || has(sets_category(own_set), field.mask);
    return is_named && is_in_field(field, offset_from_field(field, position));
}
