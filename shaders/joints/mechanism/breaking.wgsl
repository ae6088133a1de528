// Sums the load of a mechanism's joint, and holds one that can break to what it can bear, as `joints/strength` does.
//
// A direct solve overloads every joint on the path of a blow. But once the weakest gives way, the others are relieved.
// So each attempt cuts down only the joints that are furthest past their limits, and the mechanism is solved again.
#import joints/bearable
#import joints/mechanism/linearize

// Works out the joint's impulses on body b in this substep, and returns the fraction of them that it can bear.
fn measure_load(mechanism: Mechanism, index: u32) -> f32 {
    let planned = planned_joint(mechanism, index);
    let address = joint_address(mechanism, index);
    if !is_present(address) {
        return 1.0;
    }
    var load = Twist();
    for (var node = 0u; node < planned.node_count; node++) {
        let jacobian = side_jacobian(node_address(mechanism, planned.first_node + node), 1u);
        let impulses = fetch(node_address(mechanism, planned.first_node + node) + IMPULSES).xyz;
        load = Twist(load.linear + jacobian.linear * impulses, load.angular + jacobian.angular * impulses);
    }
    let lever = fetch(node_address(mechanism, planned.first_node) + LEVER_B).xyz;
    let about_anchor = load.angular - cross(lever, load.linear);
    var fraction = 1.0;
    if workspace_at(address + JOINT_WORDS).words.z == 0u {
        let earlier = Twist(fetch(address + EARLIER_FORCE).xyz, fetch(address + EARLIER_TORQUE).xyz);
        let strength = copied_constants(address).strength;
        fraction = fraction_within_strength(strength, earlier, Twist(load.linear, about_anchor));
    }
    put(address + CURRENT_FORCE, vec4(load.linear, fraction));
    put3(address + CURRENT_TORQUE, about_anchor);
    return fraction;
}

// If the joint can bear less than `threshold` of its load, holds its impulses to what it can for the rest of the pass.
fn cut_down_if_past(mechanism: Mechanism, index: u32, threshold: f32) {
    let address = joint_address(mechanism, index);
    let fraction = fetch(address + CURRENT_FORCE).w;
    if !is_present(address) || fraction >= threshold {
        return;
    }
    let words = workspace_at(address + JOINT_WORDS).words;
    set_workspace(address + JOINT_WORDS, Texel(vec4(words.xy, 1u, 0u)));
    let first_node = node_address(mechanism, planned_joint(mechanism, index).first_node);
    for (var row = 0u; row < countOneBits(words.y); row++) {
        let place = RowPlace(first_node + NODE_TEXELS * (row / NODE_ROWS), row % NODE_ROWS);
        put_constant_law(place, fraction * fetch_of_row(place, IMPULSES));
        forget_modes(place.node);
    }
}

// Ends a pass. The relax pass adds the substep's impulses to the tick's, and has the last word on whether the joint
// yields.
fn close_load(mechanism: Mechanism, index: u32) {
    let address = joint_address(mechanism, index);
    if !is_present(address) {
        return;
    }
    if !JOINT_EXTRAS {
        let impulse = fetch(node_address(mechanism, planned_joint(mechanism, index).first_node) + IMPULSES).xyz;
        put3(address + EARLIER_FORCE, fetch(address + EARLIER_FORCE).xyz + impulse);
        return;
    }
    let words = workspace_at(address + JOINT_WORDS).words;
    // The attempts may have run out with the joint still past its strength.
    let was_cut_down = words.z == 1u || fetch(address + CURRENT_FORCE).w < 1.0;
    var flags = words.x | select(0u, JOINT_STRAINED, was_cut_down);
    if is_relax_pass() {
        let force = fetch(address + EARLIER_FORCE).xyz + fetch(address + CURRENT_FORCE).xyz;
        let torque = fetch(address + EARLIER_TORQUE).xyz + fetch(address + CURRENT_TORQUE).xyz;
        put3(address + EARLIER_FORCE, force);
        put3(address + EARLIER_TORQUE, torque);
        let strength = copied_constants(address).strength;
        let is_spent = has(flags, JOINT_STRAINED) && is_at_limit(strength, Twist(force, torque));
        flags = (flags & ~JOINT_STRAINED) | select(0u, JOINT_YIELDED, was_cut_down || is_spent);
    }
    set_workspace(address + JOINT_WORDS, Texel(vec4(flags, words.yzw)));
}
