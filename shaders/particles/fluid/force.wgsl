// What pressure does to a particle of a fluid. Over the neighbours j of particle i, the correction is
//
//   spacing (m_min / m_i)  sum of (lambda_i + lambda_j) |W'| n
//
// Here lambda is the pressure from `particles/fluid/pressure`, W the kernel of `particles/fluid/smoothing`, n the unit
// vector from j to i, m a mass, and m_min the mass of the set's lightest particle.
#import particles/fluid/smoothing
#import particles/neighbors

// Column 0 has the sum above in xyz, without the kernel's scale. Its w is positive for an unsettled neighbour.
fn neighbor_terms(slot: u32, state: ParticleState, other_slot: u32) -> NeighborTerms {
    let other = states_extra(other_slot);
    // The padding needs no test, since its normal is zero.
    let separation = separation_of(state.extra.xyz - other.xyz, false);
    let c = closeness(separation.distance);
    let push = (abs(state.extra.w) + abs(other.w)) * c * c;
    return NeighborTerms(vec4(separation.normal * push, max(-other.w * c, 0.0)), vec4(0.0), vec4(0.0));
}

// A heavier particle moves less for the same pressure, which makes a denser fluid sink.
fn correction_per_pressure(motion: ParticleVelocity) -> f32 {
    return own.spacing * sets_lightest(own_set) / abs(motion.mass);
}

fn fluid_correction(slot: u32, state: ParticleState) -> ParticleCorrection {
    let sums = sum_over_neighbors(slot, state);
    var displacement = sums[0].xyz * (slope_scale() * correction_per_pressure(state.motion));
    if is_viscous_pass() {
        displacement += notes_correction_displacement(slot);
    }
    let is_unsettled = state.extra.w < 0.0;
    return ParticleCorrection(displacement, unrest_of(is_unsettled, sums[0].w > 0.0));
}

// A plane adds to the density, so it pushes back on a particle under pressure as the fluid behind it would.
fn plane_repulsion(state: ParticleState, height: f32) -> f32 {
    return abs(state.extra.w) * plane_density(height / own.spacing).slope * correction_per_pressure(state.motion);
}
