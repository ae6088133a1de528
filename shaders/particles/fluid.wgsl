// The part of `particles/step` that is for a fluid. Over the neighbours j of particle i, the corrections are:
//
//   pressure          spacing (m_min / m_i)  sum of (lambda_i + lambda_j) |W'| n
//   surface tension   -(attraction h^2 / m_i)  sum of A n
//   viscosity         viscosity h  sum of 2 s c^2 (v_j - v_i)
//
// Here lambda is the multiplier of the density constraint from `particles/pressure`. W is the kernel and c the
// closeness, both from `particles/smoothing`. A is the `attraction_weight`, s the `mass_share`, n the unit vector from
// j to i, h the step, m a mass, and m_min the mass of the set's lightest particle.
#import particles/neighbors
#import particles/smoothing

// The xyz of the three columns have the three sums above. The w of column 0 is positive for an unsettled neighbour (see
// `particles/state`).
fn neighbor_terms(predicted: ParticlePosition, motion: ParticleVelocity, neighbor: Neighbor) -> NeighborTerms {
    let other = particle_velocities_at(neighbor.slot);
    let other_pressure = places_at(neighbor.slot).pressure;
    let push = (abs(predicted.pressure) + abs(other_pressure)) * particle_density(neighbor.distance).slope;
    let weight = closeness(neighbor.distance);
    let drag = (other.velocity - motion.velocity) * (2.0 * mass_share(motion, other) * weight * weight);
    return NeighborTerms(
        vec4(neighbor.normal * push, f32(other_pressure < 0.0) * weight),
        vec4(neighbor.normal * attraction_weight(neighbor.distance, SUPPORT), 0.0),
        vec4(drag, 0.0),
    );
}

// A heavier particle moves less for the same pressure, which makes a denser fluid sink.
fn correction_per_pressure(motion: ParticleVelocity) -> f32 {
    return set_params.spacing * set_params.lightest / abs(motion.mass);
}

fn own_correction(slot: u32, predicted: ParticlePosition, motion: ParticleVelocity) -> Correction {
    let sums = sum_over_neighbors(slot);
    let from_pressure = sums[0].xyz * correction_per_pressure(motion);
    let from_tension = sums[1].xyz * (set_params.attraction * set_params.step * set_params.step / abs(motion.mass));
    let from_viscosity = sums[2].xyz * (set_params.viscosity * set_params.step);
    let correction = from_pressure + first_iteration_weight() * (from_viscosity - from_tension);
    let is_unsettled = predicted.pressure < 0.0;
    let has_unsettled_neighbor = sums[0].w > 0.0;
    return Correction(correction, is_unsettled, has_unsettled_neighbor);
}

// A plane adds to the density, so it pushes back on a particle under pressure as the fluid behind it would.
fn plane_repulsion(predicted: ParticlePosition, motion: ParticleVelocity, height: f32) -> f32 {
    return abs(predicted.pressure) * plane_density(height / set_params.spacing).slope * correction_per_pressure(motion);
}
