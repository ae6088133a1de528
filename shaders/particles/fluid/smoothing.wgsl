// A fluid's smoothing kernel. Distances r are in spacings, and the kernel is scaled so that a lattice at rest has a
// density of one:
//   W(r) = c^3 / (the sum of c^3 over the lattice),   with the closeness  c = max(1 - r / SUPPORT, 0)
// That sum is a set's `rest_density`. Kernels divide by it once, after they have summed over the neighbours.
#import particles/set

const SUPPORT: f32 = 1.8;

// A contact plane's density is a cubic too. These constants are fitted to the lattice that would lie behind the plane.
// At a height of r spacings the density is PLANE_DENSITY c^3, where c = (PLANE_REACH - r) / PLANE_FALLOFF, clamped
// between 0 and MAX_PLANE_CLOSENESS. So c is one where a particle just touches the plane.
const PLANE_REACH = 1.3;
const PLANE_FALLOFF = 0.8;
const PLANE_DENSITY = 0.0774;
const MAX_PLANE_CLOSENESS = 1.25;

// What a neighbour or a plane adds to a particle's density.
struct DensityTerm {
    value: f32,
    // How steeply the value falls with distance.
    slope: f32,
}

fn closeness(spacings: f32) -> f32 {
    return max(1.0 - spacings * (1.0 / SUPPORT), 0.0);
}

// The factor that turns a squared closeness into the slope of the kernel.
fn slope_scale() -> f32 {
    return 3.0 / (SUPPORT * sets_rest_density(own_set));
}

fn particle_density(spacings: f32) -> DensityTerm {
    let c = closeness(spacings);
    return DensityTerm(c * c * c / sets_rest_density(own_set), c * c * slope_scale());
}

fn plane_density(spacings: f32) -> DensityTerm {
    let c = clamp((PLANE_REACH - spacings) / PLANE_FALLOFF, 0.0, MAX_PLANE_CLOSENESS);
    let terms = PLANE_DENSITY * c * c * vec2(c, 3.0 / PLANE_FALLOFF);
    return DensityTerm(terms.x, terms.y);
}

// Whether viscosity and surface tension act in this pass. Unless they are strong, they act once for a whole tick.
fn is_viscous_pass() -> bool {
    return select(launch.index == 0u && sets_substep(own_set) == 0u, begins_step(), has(own.flags, SET_VISCOUS));
}
