// Sums over a particle's neighbours, as `particles/search` has listed them. The importing file defines
// `neighbor_terms`, which gives what one neighbour adds, and says what the columns of the sum mean. It has to give zero
// for the particle itself.
#import particles/neighbor_lists
#import particles/state

// This holds up to twelve numbers that are summed over the neighbours.
alias NeighborTerms = mat3x4f;

struct Separation {
    // The unit vector from the neighbour to the particle, or zero if the two coincide.
    normal: vec3f,
    // The distance between the two, in spacings.
    distance: f32,
}

// The padding of a list gets this distance, in spacings, which is out of every reach.
const PADDING_DISTANCE: f32 = 9.0;

fn separation_of(offset: vec3f, is_padding: bool) -> Separation {
    let squared_distance = length_squared(offset);
    let inverse_distance = inverseSqrt(max(squared_distance, TINY));
    let spacings = squared_distance * inverse_distance * (1.0 / own.spacing);
    return Separation(offset * inverse_distance, select(spacings, PADDING_DISTANCE, is_padding));
}

fn sum_over_neighbors(slot: u32, state: ParticleState) -> NeighborTerms {
    var sums = NeighborTerms();
    var texel = 0u;
    loop {
        let others = neighbors_at(list_texel(slot, texel)).slots;
        sums += neighbor_terms(slot, state, others.x) + neighbor_terms(slot, state, others.y);
        sums += neighbor_terms(slot, state, others.z) + neighbor_terms(slot, state, others.w);
        texel++;
        let ends_in_padding = others.w == slot;
        if ends_in_padding || texel == NEIGHBOR_TEXELS {
            break;
        }
    }
    return sums;
}

// Whether a particle's list is full. It is then only a sample, and may have left out the nearest.
fn is_list_full(neighbor_count: f32) -> bool {
    return neighbor_count >= f32(MAX_NEIGHBORS);
}

// The fraction of a change in two particles' relative motion that falls to the first of them, so that momentum is kept.
fn mass_share(motion: ParticleVelocity, other: ParticleVelocity) -> f32 {
    return abs(other.mass) / (abs(motion.mass) + abs(other.mass));
}
