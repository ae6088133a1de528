// One workgroup per group of the family `launch.index`. Takes the group's contact rows through the pass that
// `launch.mode` names, with its bodies in workgroup memory. So a body is fetched once for all its rows in the group.
//
// Reads the group's members, buckets and rows. Reads and writes the members' motions and the rows' impulses.
#import solve/group
#import solve/no_joints

// Stores what a pass can change of a member.
fn store_member(place: u32) {
    let slot = member_slots[place];
    let motion = member_bodies[place].motion;
    set_motions_linear(slot, motion.linear);
    set_motions_angular(slot, motion.angular);
    // A pass never clears either of these.
    if motion.pseudo_velocity != 0u {
        set_motions_pseudo_velocity(slot, motion.pseudo_velocity);
    }
    if WARM_START && motion.speed_limit != 0.0 {
        set_motions_speed_limit(slot, motion.speed_limit);
    }
}

@compute @workgroup_size(SOLVER_GROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    solver_pass = launch.mode;
    let groups = groups_of(launch.index);
    for (var group = groups.x + workgroup.x; group < groups.y; group += workgroups.x) {
        solve_group(load_group(group, invocation), invocation);
        for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
            if member_slots[place] != NONE {
                store_member(place);
            }
        }
        workgroupBarrier();
    }
}
