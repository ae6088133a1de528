// The two passes of a substep (Erin Catto's soft step). Before the bodies move, springs push overlap out.
// After it, rigid contacts relax the speed that the springs added. A point still apart may close its gap.
#import solve/overlap
#import solve/rows
#import solve/squeeze

fn goal_for(row: Row, separations: vec4f, is_sprung: bool, stiffness: f32, push_speed: f32) -> Goal {
    let both = ROW_A_DYNAMIC | ROW_B_DYNAMIC;
    let soft = tick.softness;
    var spring = select(vec2(soft.static_bias_rate, soft.static_compliance), vec2(soft.bias_rate, soft.compliance), (row.tag & both) == both);
    spring *= f32(is_sprung);
    let is_apart = separations > vec4(0.0);
    return Goal(
        separations * select(vec4(spring.x), vec4(1.0 / tick.substep), is_apart),
        select(vec4(spring.y * stiffness), vec4(0.0), is_apart),
        push_speed,
    );
}

fn apply(c: ptr<function, Contact>, index: u32, row: Row, split: vec2f, stiffness: f32) -> Impulses {
    var held = impulses_at(index);
    let a = travel_of(body_a_of(row));
    let b = travel_of(row.body_b);
    let separations = separations_now(row, *c, a, b);
    let is_pushed_out = has(row.tag, ROW_EMBEDDED) || (a.pseudo_velocity | b.pseudo_velocity) != 0u;
    if is_pushed_out & (launch.mode == PASS_PUSH) {
        push_out(*c, row, vec2(a.pseudo_velocity, b.pseudo_velocity), least4(separations), split);
    }

    let impulse = (*c).frame * vec3(held.friction, sum4(held.normal));
    let added_velocity = follow_carrier(c, row, b.shift - a.shift, impulse, tick.substep, launch.mode == PASS_RELAX) * (*c).frame;

    // A spring would turn an overlap that a pseudo-velocity has made into real speed.
    var goal = goal_for(row, separations, launch.mode == PASS_PUSH && !is_pushed_out, stiffness, push_speed_under(*c, held.normal, split));
    goal.bias += vec4(added_velocity.z);
    held.normal = solve_points(c, goal, held.normal, 1u);
    let load = sum4(held.normal);

    var twist_limit = row.friction * dot(held.normal, sqrt(row.us * row.us + row.vs * row.vs));
    var more = Extras();
    if CONTACT_EXTRAS {
        more = extras_at(index);
        twist_limit += more.rolling_lever * load;
        more.rolling = solve_rolling(c, more.rolling, more.rolling_lever * load);
    }
    held.twist = solve_twist(c, held.twist, twist_limit);
    held.friction = solve_friction(c, held.friction, more.surface_velocity + added_velocity.xy, row.friction * load);

    // What a row holds at the end of a substep is what it has applied in that substep.
    held.total += f32(launch.mode == PASS_RELAX) * load;
    if CONTACT_EXTRAS {
        set_extras_rolling(index, more.rolling);
    }
    return held;
}
