// One invocation per particle of a fluid, before each iteration of `particles/step`. Works out the multiplier of the
// particle's density constraint (Macklin and Müller 2013), which the code calls its pressure.
//
//   C_i = density_i - 1, clamped between 0 and 1, so that a fluid pushes and never pulls
//   density_i = W(0) + sum over the neighbours of W + sum over the contact planes of their density
//   lambda_i = RELAXATION C_i / (|grad_i C_i|^2 + sum over the neighbours j of |grad_j C_i|^2)
//
// W is the kernel of `particles/smoothing`, which is scaled to a rest density of one. The density counts particles and
// not mass (Solenthaler and Pajarola 2008), so unlike fluids meet without a gap.
//
// Reads the predicted positions of the particle and its neighbours, and its contact planes. Writes the same position
// with the pressure.
#import common/counts
#import particles/contact_planes
#import particles/for_each_particle
#import particles/neighbors
#import particles/smoothing
#texture write places: ParticlePosition

// The denominator above for a lattice at rest. No smaller one is used.
const LATTICE_GRADIENTS: f32 = 0.266;
// The largest fraction of a Jacobi step that is stable.
const RELAXATION: f32 = 0.5;
// A particle stays unsettled (see `particles/state`) while its density is more than this over the rest density.
const UNSETTLED_EXCESS: f32 = 0.03;

// Column 0 has |W'| n in xyz and W in w. Column 1 has |W'|^2 in x, and one in y for a real neighbour. Column 2 is
// positive for an unsettled neighbour.
fn neighbor_terms(predicted: ParticlePosition, motion: ParticleVelocity, neighbor: Neighbor) -> NeighborTerms {
    let density = particle_density(neighbor.distance);
    let is_unsettled = places_at(neighbor.slot).pressure < 0.0;
    return NeighborTerms(
        vec4(neighbor.normal * density.slope, density.value),
        vec4(density.slope * density.slope, f32(neighbor.slot != neighbor.own_slot), 0.0, 0.0),
        vec4(f32(is_unsettled) * density.value),
    );
}

fn run(slot: u32) {
    let position = places_at(slot).position;
    let sums = sum_over_neighbors(slot);
    let neighbor_gradients = sums[1].x;
    let neighbor_count = sums[1].y;
    let has_unsettled_neighbor = sums[2].x > 0.0;

    // This has the particle's own gradient, negated, in xyz, and its density in w.
    var total = sums[0] + vec4(vec3(0.0), particle_density(0.0).value);
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let plane = contact_plane_of(slot, i);
        let density = plane_density(height_over_plane(plane, position) / set_params.spacing);
        total += vec4(plane_normal(plane) * density.slope, density.value);
    }
    let excess = saturate(total.w - 1.0);
    let pressure = RELAXATION * excess / max(length_squared(total.xyz) + neighbor_gradients, LATTICE_GRADIENTS);

    // Only a particle that is unsettled already, or is next to one that is, can be unsettled after this step.
    let is_compressed = excess > UNSETTLED_EXCESS || is_list_full(neighbor_count);
    let is_unsettled = is_compressed && (places_at(slot).pressure < 0.0 || has_unsettled_neighbor);
    set_places(slot, ParticlePosition(position, select(pressure, -pressure, is_unsettled)));
}
