// A fabric's links and corners, and which of them have torn.
//
// A set's tears have a bit for each of its strands, and then one for each particle. That is set once the particle is
// frayed: one of its links has torn. A frayed particle resists no bending, or that would hold the tear together.
#import particles/set

#texture read fabric_vertices: FabricVertex
// This holds each particle's links, followed by the triangles that it is a corner of.
#buffer read strands: array<FabricLink>
#buffer read tears: array<u32>

fn strand_of(index: u32, strand: u32) -> FabricLink {
    return strands[sets_first_strand(index) + strand];
}

fn is_torn(index: u32, strand: u32) -> bool {
    if sets_tear_strain(index) == 0.0 {
        return false;
    }
    let bit = sets_first_tear_bit(index) + strand;
    return has(tears[bit / 32u], 1u << (bit % 32u));
}

// Whether a particle of the invocation's own set is frayed.
fn is_frayed(slot: u32) -> bool {
    return is_torn(own_set, sets_strands(own_set) + slot - own.first_slot);
}
