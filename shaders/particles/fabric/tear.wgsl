// One invocation per particle of a fabric that can tear, at the end of a substep. Tears each of its links that is
// strained too far, and each of its triangles that has such a link for an edge. The particles at the other ends find
// the same for their own records: see `particles/fabric/strands`.
//
// Reads the positions and the fabric's links. Writes the tears, and those of them that are new in this tick.
#import common/counts
#import particles/for_each_awake
#import particles/state

#texture read fabric_vertices: FabricVertex
#buffer read strands: array<FabricLink>
#buffer read_write tears: array<atomic<u32>>
#buffer read_write new_tears: array<atomic<u32>>

fn mark_torn(strand: u32) {
    let bit = sets_first_tear_bit(own_set) + strand;
    let mask = 1u << (bit % 32u);
    if !has(atomicOr(&tears[bit / 32u], mask), mask) {
        atomicOr(&new_tears[bit / 32u], mask);
    }
}

fn is_overstrained(a: u32, b: u32) -> bool {
    let rest_length = distance(fabric_vertices_rest(a), fabric_vertices_rest(b));
    let longest = rest_length * (1.0 + sets_tear_strain(own_set));
    return distance(states_place_position(a), states_place_position(b)) > longest;
}

fn run_particle(slot: u32) {
    if sets_tear_strain(own_set) == 0.0 {
        return;
    }
    let vertex = fabric_vertices_at(slot);
    for (var strand = vertex.first_link; strand < vertex.end; strand++) {
        let link = strands[sets_first_strand(own_set) + strand];
        let is_link = strand < vertex.first_bend;
        let ends = vec3(slot, own.first_slot + link.other, own.first_slot + link.third);
        // One call serves every edge, so that all the particles round an edge round its strain alike.
        let edges = select(select(0u, 3u, strand >= vertex.first_corner), 1u, is_link);
        for (var edge = 0u; edge < edges; edge++) {
            if is_overstrained(ends[edge], ends[(edge + 1u) % 3u]) {
                mark_torn(strand);
                mark_torn(select(strand, sets_strands(own_set) + slot - own.first_slot, is_link));
            }
        }
    }
}
