// Sums over a particle's neighbours, as `particles/search` has listed them. The importing file defines
// `neighbor_terms`, which gives what one neighbour adds, and says what the columns of the sum mean.
#import particles/state

#texture read neighbors: Neighbors

// This holds up to twelve numbers that are summed over the neighbours.
alias NeighborTerms = mat3x4f;

const MAX_NEIGHBORS: u32 = 4u * NEIGHBOR_TEXELS;
// A list is padded with the particle itself. That entry gets this distance, in spacings, which is out of every reach.
const PADDING_DISTANCE: f32 = 9.0;
// Two particles coincide if their squared distance is under this many squared spacings.
const COINCIDENT: f32 = 1e-8;
// These large odd numbers hash a pair of slots into a direction.
const DIRECTION_HASH = vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

struct Neighbor {
    own_slot: u32,
    slot: u32,
    // The unit vector from the neighbour to the particle.
    normal: vec3f,
    // The distance between the two, in spacings.
    distance: f32,
}

fn neighbor_of(slot: u32, position: vec3f, other: u32) -> Neighbor {
    let offset = position - places_at(other).position;
    // Two particles that coincide separate in opposite directions, along a random line that both work out alike.
    let random_bytes = (vec3(slot ^ other) * DIRECTION_HASH) >> vec3(24u);
    let random_line = flattened(vec3f(random_bytes) - 127.5);
    let coincides = length_squared(offset) < COINCIDENT * set_params.spacing * set_params.spacing;
    let direction = select(offset, select(random_line, -random_line, slot < other), coincides);
    let spacings = select(length(offset) / set_params.spacing, PADDING_DISTANCE, other == slot);
    return Neighbor(slot, other, normalize(direction), spacings);
}

fn sum_over_neighbors(slot: u32) -> NeighborTerms {
    let predicted = places_at(slot);
    let motion = particle_velocities_at(slot);
    var sums = NeighborTerms();
    var texel = 0u;
    loop {
        let others = neighbors_at(NEIGHBOR_TEXELS * slot + texel).slots;
        sums += neighbor_terms(predicted, motion, neighbor_of(slot, predicted.position, others.x))
            + neighbor_terms(predicted, motion, neighbor_of(slot, predicted.position, others.y));
        sums += neighbor_terms(predicted, motion, neighbor_of(slot, predicted.position, others.z))
            + neighbor_terms(predicted, motion, neighbor_of(slot, predicted.position, others.w));
        texel++;
        let ends_in_padding = others.w == slot;
        if ends_in_padding || texel == NEIGHBOR_TEXELS {
            break;
        }
    }
    return sums;
}

// Whether this many neighbours fill a list. A full list is only a sample, and may have left out the nearest.
fn is_list_full(neighbor_count: f32) -> bool {
    return neighbor_count >= f32(MAX_NEIGHBORS);
}

// The weight of the attraction between two particles. It is a parabola that rises from 0 at a distance of one spacing
// to 1, and falls to 0 again at `reach` spacings.
fn attraction_weight(spacings: f32, reach: f32) -> f32 {
    let fraction = saturate((spacings - 1.0) / (reach - 1.0));
    return 4.0 * fraction * (1.0 - fraction);
}

// The fraction of a change in two particles' relative motion that falls to the first of them, so that momentum is kept.
fn mass_share(own: ParticleVelocity, other: ParticleVelocity) -> f32 {
    return abs(other.mass) / (abs(own.mass) + abs(other.mass));
}
