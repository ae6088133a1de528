// One invocation per loose contact row, in the turns that `launch.index` names. Takes the row through the pass that
// `launch.mode` names. Reads the row, and reads and writes its impulses and its bodies in their columns.
//
// A turn is the Jacobi set, the merge of its sums, or a colour. Only a kernel with JACOBI can take the first two. As in
// `common/in_turn`, a dispatch of several turns needs IN_TURN, and has to be a single workgroup.
#import constraint/buckets
#import constraint/column_bodies
#import solve/contact_pass
#import solve/merge

#column read jacobi_bodies: u32

// The first item of a turn, and the end of its items.
fn span_of(turn: u32) -> vec2u {
    let color = color_of_turn(turn);
    let rows_of_color = count(COLOR_STARTS + color) + vec2(0u, count(COLOR_SIZES + color));
    return select(rows_of_color, vec2(0u, count(JACOBI_BODIES)), JACOBI & (turn == MERGE_TURN));
}

// Of the bodies of a workgroup's first row, this returns the one that is split among more constraints.
fn hub_of(first_row: u32, end: u32) -> u32 {
    if first_row >= end {
        return NONE;
    }
    let a = rows_tag(first_row) & ROW_SLOT;
    let b = rows_body_b(first_row) & ROW_SLOT;
    let inverse_masses = vec2(start_states_inertia_inverse_mass(a), start_states_inertia_inverse_mass(b));
    let split_a = jacobi_split(a, inverse_masses.x, inverse_masses.y);
    return select(a, b, jacobi_split(b, inverse_masses.y, inverse_masses.x) > split_a);
}

fn take_turn(turn: u32, span: vec2u, first: u32, stride: u32) {
    var item = span.x + first;
    if item >= span.y {
        return;
    }
    // The loop tests its condition at the end, for the reason given in `common/for_each`.
    loop {
        if JACOBI & (turn == MERGE_TURN) {
            merge_sums(jacobi_bodies_at(item));
        } else {
            solve_contact(item);
        }
        item += stride;
        if item >= span.y {
            break;
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    solver_pass = launch.mode;
    let used_turns = count(USED_TURNS) | (u32(count(JACOBI_BODIES) > 0u) << MERGE_TURN);
    let own_turns = (2u << (launch.index / LAST_TURN)) - (1u << (launch.index % LAST_TURN));
    var due = (used_turns & own_turns) * count(RUNNING);
    loop {
        let turn = countTrailingZeros(due) % LAST_TURN;
        let span = span_of(turn) * u32(due != 0u);
        let has_hub = due != 0u && turn == JACOBI_TURN;
        is_jacobi_turn = has_hub;
        if JACOBI && has_hub {
            open_hub(hub_of(span.x + workgroup.x * GROUP_SIZE, span.y), invocation);
        }
        take_turn(turn, span, workgroup.x * GROUP_SIZE + invocation, workgroups.x * GROUP_SIZE);
        if JACOBI && has_hub {
            close_hub(invocation);
        }
        due &= due - 1u;
        if !IN_TURN || due == 0u {
            break;
        }
        if IN_TURN {
            column_barrier();
        }
    }
}
