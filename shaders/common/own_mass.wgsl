// The mass of a body that carries a fragment is the GPU's to decide, and the host's edits must leave it alone.
#import common/math
#import types/body

#column read fragment_dynamics: Dynamics

fn with_own_mass(uploaded: Dynamics, slot: u32, body_flags: u32) -> Dynamics {
    var result = uploaded;
    if has(body_flags, BODY_OWN_MASS) {
        let own = fragment_dynamics_at(slot);
        result.center = own.center;
        result.inverse_mass = own.inverse_mass;
        result.principal_axes = own.principal_axes;
        result.inverse_moments = own.inverse_moments;
        result.reach = own.reach;
    }
    return result;
}
