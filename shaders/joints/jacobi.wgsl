// One invocation per joint that is solved, before the first substep. If the joint has no colour, enters its dynamic
// bodies in the Jacobi set, as `color/claim` does for contacts.
//
// Reads the joint and its bodies' flags and masses. Writes `Claims::load`, adding the joint's weight for mass splitting
// (see `common/load`), and appends to `jacobi_bodies` each body whose load was zero.
#import common/counters
#import common/for_each
#import common/load
#import constraint/joint_bodies
#import types/scratch

#column read kept_joints: u32
#column read dynamics: Dynamics
#buffer read_write claims: array<Claims>
#column read_write jacobi_bodies: u32

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn inverse_mass_or_zero(body: u32) -> f32 {
    if !is_pushable(flags_or_zero(body)) {
        return 0.0;
    }
    return dynamics_inverse_mass(body);
}

fn run(item: u32) {
    let joint = joints_at(kept_joints_at(item));
    if joint.bucket % GEAR_BUCKETS != UNCOLORED {
        return;
    }
    let slots = joint_bodies(joint);
    let is_dynamic = each_has(flags_of_bodies(slots), BODY_DYNAMIC);
    let inverse_masses = vec4(
        inverse_mass_or_zero(slots.x),
        inverse_mass_or_zero(slots.y),
        inverse_mass_or_zero(slots.z),
        inverse_mass_or_zero(slots.w),
    );
    // Each component is the sum of the other three.
    let of_the_others = inverse_masses.yxwz + (inverse_masses.zzxx + inverse_masses.wwyy);
    for (var i = 0u; i < 4u; i++) {
        let load = load_on(inverse_masses[i], of_the_others[i]);
        if is_dynamic[i] && atomicAdd(&claims[slots[i]].load, load) == 0u {
            set_jacobi_bodies(take_place(JACOBI_BODIES), slots[i]);
        }
    }
}
