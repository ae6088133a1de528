// What the kernels that solve a group in workgroup memory share. `layout/clusters` says what a group is. A workgroup
// loads the group's members, and then takes its colours in turn, with a barrier after each.
//
// `joints/grouped` or `solve/no_joints` supplies `solve_joints`, which solves a range of joint rows.
#import constraint/buckets
#import constraint/group_bodies
#import solve/contact_pass
#import solve/merge

#column read members: Member
#column read bucket_rows: Bucket

var<workgroup> group_buckets: array<Bucket, COLORS_WITH_JACOBI>;
// A bit for each turn in which the group has contacts, and LAST_TURN places higher, for each in which it has joints.
var<workgroup> group_turns: u32;

// Loads the group's members and buckets, and returns `group_turns`.
fn load_group(group: u32, invocation: u32) -> u32 {
    for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
        let member = members_at(TILE_CAPACITY * group + place);
        let is_present = member.stamp == tick_stamp();
        member_slots[place] = select(NONE, member.slot, is_present);
        if is_present {
            member_bodies[place] = MemberBody(motions_at(member.slot), start_states_inertia(member.slot));
        }
    }
    if invocation < COLORS_WITH_JACOBI {
        group_buckets[invocation] = bucket_rows_at(group_bucket(group, invocation));
    }
    workgroupBarrier();
    if invocation == 0u {
        var turns = 0u;
        for (var color = 0u; color < COLORS_WITH_JACOBI; color++) {
            let bucket = group_buckets[color];
            let has_contacts = u32(bucket.contacts.x < bucket.contacts.y);
            let has_joints = u32(WHOLE_TICK & (bucket.joints.x < bucket.joints.y));
            turns |= (has_contacts | (has_joints << LAST_TURN)) << turn_of_color(color);
        }
        group_turns = turns;
    }
    return workgroupUniformLoad(&group_turns);
}

fn merge_members(invocation: u32) {
    // The sums are in a column.
    column_barrier();
    for (var place = invocation; place < PLACES; place += SOLVER_GROUP_SIZE) {
        if member_slots[place] != NONE && start_states_jacobi_load(member_slots[place]) > 0u {
            merge_sums(MEMBER | place);
        }
    }
    column_barrier();
    workgroupBarrier();
}

// Runs one pass over the group's constraints. `turns` is what `load_group` returned.
fn solve_group(turns: u32, invocation: u32) {
    let joint_turns = turns >> LAST_TURN;
    for (var due = (turns | joint_turns) & ((1u << LAST_TURN) - 1u); due != 0u; due &= due - 1u) {
        let turn = countTrailingZeros(due);
        is_jacobi_turn = turn == JACOBI_TURN;
        // A colour's joints go just before its contacts, with which they may share bodies.
        if has(joint_turns, 1u << turn) {
            solve_joints(group_buckets[color_of_turn(turn)].joints, invocation);
            workgroupBarrier();
        }
        let contacts = group_buckets[color_of_turn(turn)].contacts;
        for (var index = contacts.x + invocation; index < contacts.y; index += SOLVER_GROUP_SIZE) {
            solve_contact(index);
        }
        workgroupBarrier();
        if JACOBI && turn == JACOBI_TURN {
            merge_members(invocation);
        }
    }
}

// The first group of a family, and the end of its groups. There are none unless the tick is running.
fn groups_of(family: u32) -> vec2u {
    return count(FIRST_GROUPS + family) + vec2(0u, count(GROUP_COUNTS + family) * count(RUNNING));
}
