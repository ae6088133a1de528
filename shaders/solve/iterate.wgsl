// What the two passes of a substep of Erin Catto's soft step do to a contact row. They change the row's impulses, and
// its bodies' velocities and pseudo-velocities.
//
// The biased pass comes before the bodies move, and its springs push overlap out. The relax pass comes after they have
// moved. Its contacts are rigid, and take back the speed that the springs added. With a separation C and a substep h,
// each point's terms in `solve/normal` are:
//
//   point                        bias            compliance
//   apart (speculative)          C / h           0
//   overlapping, biased pass     bias rate * C   the spring's
//   overlapping, relax pass      0               0
#import solve/contact_pass
#import solve/friction
#import solve/normal
#import solve/overlap
#import solve/sprung_contact
#import solve/squeeze

fn normal_targets(
    row: ContactRow,
    separations: vec4f,
    is_soft: bool,
    mass_ratio: f32,
    max_push_speed: f32,
) -> NormalTargets {
    // A spring is a bias rate and a compliance. It is stiffer against a body that is not dynamic.
    let both_dynamic = ROW_A_DYNAMIC | ROW_B_DYNAMIC;
    let static_spring = vec2(tick.softness.static_bias_rate, tick.softness.static_compliance);
    let dynamic_spring = vec2(tick.softness.bias_rate, tick.softness.compliance);
    let spring = select(static_spring, dynamic_spring, (row.tag & both_dynamic) == both_dynamic) * f32(is_soft);
    let bias_rate = spring.x;
    let compliance = spring.y * select(mass_ratio, mass_ratio / sweep.stiffening, ZONED);

    let is_apart = separations > vec4(0.0);
    return NormalTargets(
        separations * select(vec4(bias_rate), vec4(1.0 / tick.substep), is_apart),
        select(vec4(compliance), vec4(0.0), is_apart),
        0.0,
        max_push_speed,
    );
}

// `solve/sum_friction` does this for the rows that a kernel takes through one pass at a time.
fn add_to_friction_total(index: u32, friction: vec2f) {
    set_extras_friction_total(index, select(extras_friction_total(index), vec2(0.0), substeps_moved == 1u) + friction);
}

fn iterate_row(
    contact: ptr<function, Contact>,
    index: u32,
    row: ContactRow,
    splits: vec2f,
    mass_ratio: f32,
) -> Impulses {
    var accumulated = impulses_at(index);
    let a = travel_of(body_a_of(row));
    let b = travel_of(body_b_of(row));
    let separations = current_separations(row, *contact, a, b);
    let uses_pseudo_velocity = has(row.tag, ROW_EMBEDDED) || (a.pseudo_velocity | b.pseudo_velocity) != 0u;
    let has_spring = CONTACT_EXTRAS && is_sprung(extras_rebound(index));
    if uses_pseudo_velocity & is_biased_pass() & !has_spring {
        push_out(*contact, row, vec2(a.pseudo_velocity, b.pseudo_velocity), least4(separations), splits);
    }

    // The carrier makes up for the warm start, which is done once in a pass.
    let world_impulse = (*contact).frame * vec3(accumulated.friction, sum4(accumulated.normal)) * f32(is_first_sweep());
    let travel = b.linear - a.linear;
    let chord_velocity = follow_carrier(contact, row, travel, world_impulse, tick.substep, is_relax_pass());
    let added_velocity = chord_velocity * (*contact).frame;

    // A spring would turn an overlap that a pseudo-velocity has made into real speed, so such a row stays rigid.
    let is_soft = is_biased_pass() && !uses_pseudo_velocity;
    let max_push_speed = push_speed_under_load(*contact, accumulated.normal, splits);
    var targets = normal_targets(row, separations, is_soft, mass_ratio, max_push_speed);
    if has_spring {
        targets = spring_targets(*contact, spring_of_rebound(extras_rebound(index)), separations);
    }
    targets.bias += vec4(added_velocity.z);
    if !has_spring || is_biased_pass() {
        accumulated.normal = solve_normal(contact, targets, accumulated.normal, 1u);
    }
    let normal_impulse = sum4(accumulated.normal);

    let point_distances = sqrt(row.us * row.us + row.vs * row.vs);
    var twist_limit = row.friction * dot(accumulated.normal, point_distances);
    var extra = ContactExtras();
    if CONTACT_EXTRAS {
        extra = extras_at(index);
        let rolling_limit = max(extra.rolling_lever, 0.0) * normal_impulse;
        twist_limit += rolling_limit;
        extra.rolling = solve_rolling(contact, extra.rolling, rolling_limit);
    }
    accumulated.twist = solve_twist(contact, accumulated.twist, twist_limit);
    let surface_velocity = extra.surface_velocity + added_velocity.xy;
    let sliding_limit = row.friction * normal_impulse;
    let creep = max(-extra.rolling_lever, 0.0);
    accumulated.friction = solve_sliding(contact, accumulated.friction, surface_velocity, sliding_limit, creep);

    // A row's accumulated impulse at the end of a substep is what the row has applied in that substep.
    accumulated.total += f32(is_relax_pass() & is_last_sweep()) * normal_impulse;
    if CONTACT_EXTRAS {
        set_extras_rolling(index, extra.rolling);
    }
    if WHOLE_TICK & is_relax_pass() & (tick.sums_friction == 1u) {
        add_to_friction_total(index, accumulated.friction);
    }
    return accumulated;
}
