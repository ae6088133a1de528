// One invocation per joint of the lane `launch.index`, which has no colour. Takes its share of each body.
#import common/counters
#import common/for_each
#import common/load
#import constraint/joint_bodies
#import types/scratch

#column read joint_rows: JointRow
#column read inertias: Inertia
#buffer read_write claims: array<Claims>
#column read_write jacobi_bodies: u32

fn item_count() -> u32 {
    return count(JOINT_SIZES + launch.index);
}

fn inverse_mass_of(body: u32) -> f32 {
    return select(inertias_at(select(body, 0u, body == NONE)).inverse_mass, 0.0, body == NONE);
}

fn run(item: u32) {
    let joint = joints_at(joint_rows_at(tick.joint_starts[launch.index / 4u][launch.index % 4u] + item).tag & ROW_SLOT);
    let members = members_of(joint);
    let yields = have(flags_of(members), BODY_DYNAMIC);
    let own = vec4(inverse_mass_of(members.x), inverse_mass_of(members.y), inverse_mass_of(members.z), inverse_mass_of(members.w));
    let others = own.yxwz + (own.zzxx + own.wwyy);
    for (var i = 0u; i < 4u; i++) {
        let load = load_on(own[i], others[i]);
        if yields[i] && atomicAdd(&claims[members[i]].load, load) == 0u {
            set_jacobi_bodies(take_place(JACOBI_BODIES), members[i]);
        }
    }
}
