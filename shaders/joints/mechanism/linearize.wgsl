// Brings a mechanism's joint up to date with its bodies' poses: the Jacobians of its rows, and their laws.
// Springs and servos keep the law that the biased pass gave them through the relax pass.
#import constraint/column_bodies
#import joints/mechanism/aims
#import joints/mechanism/copies
#import joints/mechanism/laws
#import joints/tension

#column read joint_frames: JointFrames

// A joint is torn by an error of this many radians, or lengths of its levers.
const TORN_ERROR: f32 = 0.1;
// Each axis of a ball joint's drive may always have this share of the cap.
const MIN_CAP_SHARE: f32 = 0.1;

// What a joint's rows need to know about one of its bodies.
struct JointEnd {
    displacement: Displacement,
    // The spin that the body began the substep with.
    spin: vec3f,
    inverse_mass: f32,
}

fn joint_end(mechanism: Mechanism, body: u32, link: u32, is_first_substep: bool) -> JointEnd {
    if body == NONE {
        return JointEnd();
    }
    let travel = travel_of(body);
    var end = JointEnd(Displacement(travel.linear, travel.angular, delta_rotation_of(body)), vec3(0.0), 0.0);
    end.spin = start_states_angular(body);
    if link != NONE {
        end.spin = select(fetch(link_address(mechanism, link) + START_SPIN).xyz, end.spin, is_first_substep);
        end.inverse_mass = start_states_inertia_inverse_mass(body);
    }
    return end;
}

// The slowest and the fastest rate of an axis, and its leak. A spring or a servo does not take it past `cap`.
fn rate_bounds(settings: JointAxis, value: f32, closing: Closing, cap: f32) -> vec3f {
    var rates = vec2(-FAR, FAR);
    var leak = 0.0;
    if has(settings.flags, AXIS_LIMITED) {
        // A rope has no lower limit, but a winch has to stop when no rope is left.
        let lower = select(settings.lower, 0.0, has(settings.flags, AXIS_PULL_ONLY));
        let slowest = aim_at_limit(closing, value - lower);
        let fastest = aim_at_limit(closing, settings.upper - value);
        let fixed = select(slowest.rate, -fastest.rate, value > lower);
        rates = select(vec2(slowest.rate, -fastest.rate), vec2(fixed), settings.lower == settings.upper);
        leak = max(slowest.leak, fastest.leak);
    }
    let is_capped = has(settings.flags, AXIS_SPRUNG | AXIS_SERVO);
    return vec3(select(rates, clamp(rates, vec2(-cap), vec2(cap)), is_capped), leak);
}

fn put_axis_law(place: RowPlace, settings: JointAxis, value: f32, goal: f32, rates: vec2f, cap: f32) {
    if is_biased_pass() {
        let gains = fetch(place.node + GAINS + place.index);
        let servo = vec2(-gains.z * (value - goal) - fetch_of_row(place, INTEGRALS), gains.w);
        let drive = select(servo, vec2(clamp(goal, -cap, cap), MOTOR_SLOPE), has(settings.flags, AXIS_MOTOR));
        put(place.node + SLOPES + place.index, vec4(-gains.x * (value - settings.rest), gains.y, drive));
    }
    let bound = settings.max_force * tick.substep * f32(has(settings.flags, AXIS_MOTOR | AXIS_SERVO));
    let greatest = select(bound, 0.0, has(settings.flags, AXIS_PULL_ONLY));
    put(place.node + BOUNDS + place.index, vec4(-bound, greatest, rates));
}

// The three axes of a ball joint's drive have one cap between them. Each gets a share by what it is asked for.
fn share_cap(first_node: u32, mask: u32) {
    var weights = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        let place = place_of_candidate(first_node, mask, FIRST_AXIS_CANDIDATE + FIRST_TARGET_AXIS + axis);
        let cap = fetch(place.node + BOUNDS + place.index).y;
        let asked = abs(fetch_of_row(place, IMPULSES)) + abs(fetch(place.node + SLOPES + place.index).z);
        weights = select(weights, vec3(asked / max(cap, TINY) + MIN_CAP_SHARE), component_mask(axis).xyz);
    }
    let shares = normalize(weights / largest(weights));
    for (var axis = 0u; axis < 3u; axis++) {
        let place = place_of_candidate(first_node, mask, FIRST_AXIS_CANDIDATE + FIRST_TARGET_AXIS + axis);
        let bounds = fetch(place.node + BOUNDS + place.index);
        put(place.node + BOUNDS + place.index, vec4(bounds.xy * shares[axis], bounds.zw));
    }
}

// While its joint `is_torn`, a drive keeps to the speeds of recovery, or it would keep pulling the joint apart.
fn put_axis(slot: u32, place: RowPlace, axis: u32, pose: JointPose, constants: JointConstants, is_torn: bool) {
    let joint = constants.joint;
    let frames = joint_frames_at(slot);
    let settings = copied_settings(place);
    let coordinate = coordinate_of(joint, frames, pose, axis);
    let slides = any(coordinate.jacobian[LINEAR_B] != vec3(0.0));
    let top_speed = select(recovery_spin(), recovery_speed(constants.caps.x), slides);
    let own_cap = select(constants.caps.y, constants.caps.x, slides);
    let cap = select(own_cap, min(own_cap, top_speed), is_torn);
    let scale = select(1.0, length(pose.lever_a) + length(pose.lever_b), slides);
    let rates = rate_bounds(settings, coordinate.value, Closing(top_speed, scale, 1u), cap);
    put_jacobian(place, coordinate.jacobian, rates.z);
    put_axis_law(place, settings, coordinate.value, drive_target(joint.kind, frames, settings, axis), rates.xy, cap);
}

// Gives a row a constant impulse.
fn put_constant_law(place: RowPlace, impulse: f32) {
    put(place.node + SLOPES + place.index, vec4(impulse, 0.0, 0.0, 0.0));
    put(place.node + BOUNDS + place.index, vec4(0.0, 0.0, -FAR, FAR));
}

fn linearize_joint(mechanism: Mechanism, index: u32, is_first_substep: bool) {
    let planned = planned_joint(mechanism, index);
    let slot = slot_of_joint(mechanism, index);
    let first_node = node_address(mechanism, planned.first_node);
    let address = joint_address(mechanism, index);
    if !is_present(address) {
        return;
    }
    let row = copied_row(address);
    let constants = copied_constants(address);
    let joint = constants.joint;
    let frames = joint_frames_at(slot);
    let a = joint_end(mechanism, row.body_a, planned.links.x, is_first_substep);
    let b = joint_end(mechanism, row.body_b, planned.links.y, is_first_substep);
    let pose = joint_pose(joint.kind, row, frames, a.displacement, b.displacement);
    let equality = equality_rows_of(pose, joint.locks);
    let lengths = vec2(length(equality.lever_a), length(equality.lever_b));
    let errors = vec2(length(equality.errors[LINEAR_ROWS]), length(equality.errors[ANGULAR_ROWS]));
    let old_errors = select(fetch(address + OLD_ERRORS).xy, errors, solver_pass == PASS_WARM_START);
    put(address + OLD_ERRORS, vec4(old_errors, 0.0, 0.0));
    let scale = dot(lengths, vec2f(planned.links != vec2(NONE)));
    let top_speed = recovery_speed(constants.caps.x);
    let fractions = vec2(
        corrected_fraction(Closing(top_speed, scale, mechanism.joint_count), errors.x, old_errors.x),
        corrected_fraction(Closing(recovery_spin(), 1.0, mechanism.joint_count), errors.y, old_errors.y),
    );
    let targets = equality_aims(equality, a.spin, b.spin, fractions);

    let gap_inertias = lengths * errors.x / max(a.inverse_mass + b.inverse_mass, TINY);
    put(first_node + LEVERS, vec4(lengths, gap_inertias));
    if !JOINT_EXTRAS {
        put(first_node + JACOBIANS, -vec4(equality.lever_a, 1.0));
        put(first_node + JACOBIANS + 1u, vec4(equality.lever_b, 1.0));
        put(first_node + BOUNDS, vec4(targets[LINEAR_ROWS], fractions.x));
        return;
    }

    let words = workspace_at(address + JOINT_WORDS).words;
    let mask = words.y;
    set_workspace(address + JOINT_WORDS, Texel(vec4(words.xy, 0u, 0u)));
    put3(first_node + LEVER_B, pose.lever_b);
    for (var node = 1u; node < planned.node_count; node++) {
        put(first_node + NODE_TEXELS * node + LEVERS, vec4(lengths, 0.0, 0.0));
    }
    for (var due = mask % (1u << FIRST_AXIS_CANDIDATE); due != 0u; due &= due - 1u) {
        let candidate = countTrailingZeros(due);
        let place = place_of_candidate(first_node, mask, candidate);
        let leak = select(fractions.x, fractions.y, candidate >= FIRST_ANGULAR_CANDIDATE);
        put_jacobian(place, body_impulses(equality, unit_row(candidate)), leak);
        put(place.node + BOUNDS + place.index, vec4(0.0, 0.0, vec2(value_of_row(targets, candidate))));
    }
    let is_torn = any(errors > TORN_ERROR * vec2(scale, 1.0));
    for (var due = mask >> FIRST_AXIS_CANDIDATE; due != 0u; due &= due - 1u) {
        let axis = countTrailingZeros(due);
        let place = place_of_candidate(first_node, mask, FIRST_AXIS_CANDIDATE + axis);
        put_axis(slot, place, axis, pose, constants, is_torn);
    }
    if joint.kind == JOINT_SPHERICAL && joint.axis_count > FIRST_TARGET_AXIS {
        share_cap(first_node, mask);
    }
    // A joint that has yielded gives nothing more.
    let yielded_rows = select(0u, countOneBits(mask), has(words.x, JOINT_YIELDED));
    for (var index = 0u; index < yielded_rows; index++) {
        put_constant_law(RowPlace(first_node + NODE_TEXELS * (index / NODE_ROWS), index % NODE_ROWS), 0.0);
    }
}

// Readies a joint that is not solved in this tick, such as a broken one, so that it takes no part.
fn clear_absent_joint(mechanism: Mechanism, index: u32) {
    if !is_present(joint_address(mechanism, index)) {
        let planned = planned_joint(mechanism, index);
        for (var node = 0u; node < planned.node_count; node++) {
            clear_node(node_address(mechanism, planned.first_node + node));
        }
    }
}
