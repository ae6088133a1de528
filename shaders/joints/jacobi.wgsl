// One invocation per uncoloured joint of the bucket `launch.index`, before the first substep. Enters the joint's
// dynamic bodies in the Jacobi set, as `color/claim` does for contacts.
//
// Reads the joint and its bodies' flags and inertias. Writes `Claims::load`, adding the joint's weight for mass
// splitting (see `common/load`), and appends to `jacobi_bodies` each body whose load was zero.
#import common/counters
#import common/for_each
#import common/load
#import constraint/joint_bodies
#import constraint/joint_layout
#import types/scratch

#column read joint_rows: JointRow
#column read inertias: Inertia
#buffer read_write claims: array<Claims>
#column read_write jacobi_bodies: u32

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

// `select` evaluates both sides, so slot 0 stands in for NONE to keep the load in bounds.
fn inverse_mass_or_zero(body: u32) -> f32 {
    return select(inertias_at(select(body, 0u, body == NONE)).inverse_mass, 0.0, body == NONE);
}

fn run(item: u32) {
    let row = joint_rows_at(joint_bucket_start(launch.index) + item);
    let slots = joint_bodies(joints_at(row.tag & ROW_SLOT));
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
