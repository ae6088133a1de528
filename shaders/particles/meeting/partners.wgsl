// The sets whose grids a particle looks into.
#import common/ordered_bits
#import particles/grid_rows

#buffer read partners: array<u32>
#buffer read surveys: array<SetBounds>

fn decoded_bounds(words: array<u32, 3>) -> vec3f {
    return vec3(from_ordered_bits(words[0]), from_ordered_bits(words[1]), from_ordered_bits(words[2]));
}

// Whether a position relative to a set's origin may be within `reach` of one of its binned particles.
fn is_near_set(index: u32, position: vec3f, reach: f32) -> bool {
    if sets_head_population(index) == 0u {
        return false;
    }
    let upper = decoded_bounds(surveys[index].upper);
    let lower = -decoded_bounds(surveys[index].negated_lower);
    return all(position > lower - reach) && all(position < upper + reach);
}
