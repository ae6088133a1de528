// One workgroup per group of small islands. Takes the group through every substep of the tick, with its bodies in
// workgroup memory. The steps and their order are those that `stages/solve` records for the loose bodies.
// `launch.mode` is one if `solve/start` has left the first substep's forces to be applied.
//
// Reads the group's members, buckets and rows. Reads and writes the members' motions and free velocities, and the
// impulses of the contacts and joints. Writes the members' delta rotations.
#import solve/advance
#import solve/group
#import solve/substep_row

#column write delta_rotations: DeltaRotation

fn integrate_velocities(invocation: u32) {
    for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
        if member_slots[place] != NONE {
            integrate_velocity(MEMBER | place, Twist());
        }
    }
    // Joints read the free velocities, which are in a column.
    column_barrier();
    workgroupBarrier();
}

fn integrate_positions(invocation: u32) {
    for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
        if member_slots[place] != NONE {
            integrate_position(MEMBER | place);
        }
    }
    substeps_moved++;
    workgroupBarrier();
}

fn run_substeps(turns: u32, invocation: u32) {
    substeps_moved = 0u;
    // `turns` is never NONE. The test keeps these two from depending on a uniform alone, which would make lavapipe
    // optimise the kernel again at each dispatch, and leak what it made.
    let substeps = select(tick.substeps, 0u, turns == NONE);
    let integrates_first = (launch.mode == 1u) & (turns != NONE);
    for (var substep = 0u; substep < substeps; substep++) {
        if (substep > 0u) | integrates_first {
            integrate_velocities(invocation);
        }
        // The passes are a loop, so that the kernel holds the code of the constraints only once. Only the first substep
        // has a warm start.
        let passes = vec3(PASS_WARM_START, PASS_BIASED, PASS_RELAX);
        for (var index = min(substep, 1u); index < 3u; index++) {
            if passes[index] == PASS_RELAX {
                integrate_positions(invocation);
            }
            solver_pass = passes[index];
            solve_group(turns, invocation);
        }
    }
}

@compute @workgroup_size(SOLVER_GROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let groups = groups_of(ISLAND_FAMILY);
    for (var group = groups.x + workgroup.x; group < groups.y; group += workgroups.x) {
        for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
            member_rotations[place] = vec4(0.0);
        }
        run_substeps(load_group(group, invocation), invocation);
        for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
            if member_slots[place] != NONE {
                set_motions(member_slots[place], member_bodies[place].motion);
                set_delta_rotations(member_slots[place], DeltaRotation(member_rotations[place]));
            }
        }
        workgroupBarrier();
    }
}
