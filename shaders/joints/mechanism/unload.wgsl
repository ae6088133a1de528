// One invocation per joint that was solved, after the last substep. Hands a joint of a zone back from its mechanism,
// as the ordinary passes would have left it.
//
// Reads the joint, its row, its bodies and its part of the workspace. Writes its state and its impulses in `pulls`.
#import joints/load
#import joints/mechanism/handover

// Divides a row's impulse among its axis's spring, drive, lower limit and upper limit.
fn axis_impulses_of(handover: Handover, place: RowPlace, settings: JointAxis, jacobian: PairVector) -> vec4f {
    let row = joint_rows_at(handover.row);
    let a = velocity_or_zero(row.body_a);
    let b = velocity_of(row.body_b);
    let rate = pair_dot(jacobian, PairVector(a.linear, a.angular, b.linear, b.angular));
    let slopes = fetch(place.node + SLOPES + place.index);
    let bounds = fetch(place.node + BOUNDS + place.index);
    let total = fetch_of_row(place, IMPULSES);
    let spring = select(0.0, slopes.x - slopes.y * rate, has(settings.flags, AXIS_SPRUNG));
    let drive = clamp(total - spring, bounds.x, bounds.y);
    let rest = total - spring - drive;
    if !has(settings.flags, AXIS_LIMITED) {
        let is_sprung = has(settings.flags, AXIS_SPRUNG);
        return select(vec4(0.0, total, 0.0, 0.0), vec4(spring + rest, drive, 0.0, 0.0), is_sprung);
    }
    let lower = select(max(rest, 0.0), rest, settings.lower == settings.upper);
    return vec4(spring, drive, lower, rest - lower);
}

fn hand_over(handover: Handover) {
    let slot = handover.slot;
    if !JOINT_EXTRAS {
        set_pulls_linear(handover.row, fetch(handover.first_node + IMPULSES).xyz);
        set_joint_states_force(slot, fetch(handover.address + EARLIER_FORCE).xyz);
        return;
    }
    let words = workspace_at(handover.address + JOINT_WORDS).words;
    let mask = words.y;
    var impulses = RowValues();
    for (var due = mask % (1u << FIRST_AXIS_CANDIDATE); due != 0u; due &= due - 1u) {
        let candidate = countTrailingZeros(due);
        let place = place_of_candidate(handover.first_node, mask, candidate);
        impulses += unit_row(candidate) * fetch_of_row(place, IMPULSES);
    }
    for (var due = mask >> FIRST_AXIS_CANDIDATE; due != 0u; due &= due - 1u) {
        let axis = countTrailingZeros(due);
        let place = place_of_candidate(handover.first_node, mask, FIRST_AXIS_CANDIDATE + axis);
        let jacobian = axis_jacobian(handover, axis);
        let settings = axis_settings(slot, handover.joint.kind, axis);
        set_joint_states_axis_impulses_at(slot, axis, axis_impulses_of(handover, place, settings, jacobian));
        impulses -= reaction_to(handover, jacobian) * fetch_of_row(place, IMPULSES);
    }
    set_pulls_linear(handover.row, impulses[LINEAR_ROWS]);
    set_joint_states_angular(slot, impulses[ANGULAR_ROWS]);
    set_load(slot, fetch(handover.address + EARLIER_FORCE).xyz, fetch(handover.address + EARLIER_TORQUE).xyz);
    set_joint_states_flags(slot, joint_states_flags(slot) | (words.x & JOINT_YIELDED));
}
