// One invocation per particle of a fluid that makes this pass. Works out the multiplier of the particle's density
// constraint (Macklin and Müller 2013), which the code calls its pressure.
//
//   C_i = density_i - 1, clamped between 0 and 1, so that a fluid pushes and never pulls
//   density_i = W(0) + sum over the neighbours of W + sum over the contact planes of their density
//   lambda_i = RELAXATION C_i / (|grad_i C_i|^2 + sum over the neighbours j of |grad_j C_i|^2)
//
// W is the kernel of `particles/fluid/smoothing`, which is scaled to a rest density of one. The density counts
// particles and not mass (Solenthaler and Pajarola 2008), so unlike fluids meet without a gap.
//
// Reads the predicted positions of the particle and its neighbours, its contact planes, and the density that other sets
// add. Writes the same position with the pressure, which is negated while the particle is unsettled. In the first and
// last pass of a tick it also writes a sample of the compression to the set's survey: see `particles/close`.
#import common/counts
#import particles/contact_planes
#import particles/fluid/smoothing
#import particles/for_each_awake
#import particles/neighbors

#buffer read particle_pushes: array<PushTotals>
#column read_write states: ParticleState
#buffer read_write surveys: array<SetSurvey>

// The denominator above for a lattice at rest. No smaller one is used.
const LATTICE_GRADIENTS: f32 = 0.266;
// The largest fraction of a Jacobi step that is stable.
const RELAXATION: f32 = 0.5;
// A particle stays unsettled (see `particles/state`) while its density is more than this over the rest density.
const UNSETTLED_EXCESS: f32 = 0.03;
// The compression of about this many particles is sampled.
const SAMPLES: u32 = 1024u;

// For the closeness c, column 0 has c^2 n in xyz and c^3 in w. Column 1 has c^4 in x, one in y for a real neighbour,
// and in z something positive for an unsettled one.
fn neighbor_terms(slot: u32, state: ParticleState, other_slot: u32) -> NeighborTerms {
    let other = states_place(other_slot);
    let separation = separation_of(state.place.position - other.position, other_slot == slot);
    let c = closeness(separation.distance);
    let squared = c * c;
    return NeighborTerms(
        vec4(separation.normal, c) * squared,
        vec4(squared * squared, f32(other_slot != slot), max(-other.settled_sign * c, 0.0), 0.0),
        vec4(0.0),
    );
}

fn sample_compression(slot: u32, excess: f32) {
    let is_first = launch.index == 0u && sets_substep(own_set) == 0u;
    let is_last = launch.index + 1u == own.passes && sets_substep(own_set) + 1u == tick.substeps;
    if (is_first || is_last) && hash(slot - own.first_slot) % (own.population / SAMPLES + 1u) == 0u {
        atomicAdd(&surveys[own_set].compressions[u32(is_last)], u32(excess * f32(COMPRESSION_UNIT)));
        atomicAdd(&surveys[own_set].samples, u32(is_last));
    }
}

fn run_particle(slot: u32) {
    if own.kind != MATTER_FLUID {
        return;
    }
    let place = states_place(slot);
    let sums = sum_over_neighbors(slot, ParticleState(place, ParticleVelocity(), vec4(0.0)));
    let scale = slope_scale();
    var gradient = sums[0].xyz * scale;
    var density = (1.0 + sums[0].w) / sets_rest_density(own_set);
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let plane = contact_plane_of(slot, i);
        if !is_plane(plane) {
            break;
        }
        let term = plane_density(height_over_plane(plane, place.position) / own.spacing);
        gradient += plane_normal(plane) * term.slope;
        density += term.value;
    }
    if MEETS {
        density += f32(particle_pushes[slot].density) / f32(PUSH_UNIT);
    }

    let excess = saturate(density - 1.0);
    let gradients = max(length_squared(gradient) + sums[1].x * scale * scale, LATTICE_GRADIENTS);
    let pressure = RELAXATION * sets_stiffness(own_set) * excess / gradients;

    // Only a particle that is unsettled already, or is next to one that is, can be unsettled after this step.
    let is_compressed = excess > UNSETTLED_EXCESS || is_list_full(sums[1].y);
    let is_unsettled = is_compressed && (place.settled_sign < 0.0 || sums[1].z > 0.0);
    set_states_extra(slot, vec4(place.position, select(pressure, -pressure, is_unsettled)));
    sample_compression(slot, select(excess, 0.0, is_unsettled));
}
