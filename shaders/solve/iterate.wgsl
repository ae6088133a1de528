// The two passes of a substep (Erin Catto's soft step). Before the bodies move, springs push overlap out.
// After it, rigid contacts relax the speed that the springs added. A point still apart may close its gap.
#import solve/rows

fn goal_for(row: Row, separations: vec4f, stiffness: f32) -> Goal {
    let both = ROW_A_DYNAMIC | ROW_B_DYNAMIC;
    let soft = tick.softness;
    var spring = select(vec2(soft.static_bias_rate, soft.static_compliance), vec2(soft.bias_rate, soft.compliance), (row.tag & both) == both);
    spring *= f32(launch.mode == PASS_PUSH);
    let is_apart = separations > vec4(0.0);
    return Goal(
        separations * select(vec4(spring.x), vec4(1.0 / tick.substep), is_apart),
        select(vec4(spring.y * stiffness), vec4(0.0), is_apart),
        tick.push_speed,
    );
}

fn apply(c: ptr<function, Contact>, index: u32, row: Row, stiffness: f32) -> Impulses {
    var held = impulses[index];
    held.normal = solve_points(c, goal_for(row, separations_now(row, *c), stiffness), held.normal, 1u);
    let load = sum4(held.normal);

    var twist_limit = row.friction * dot(held.normal, sqrt(row.us * row.us + row.vs * row.vs));
    var more = Extras();
    if EXTRAS {
        more = extras[index];
        twist_limit += more.rolling_lever * load;
        more.rolling = solve_rolling(c, more.rolling, more.rolling_lever * load);
    }
    held.twist = solve_twist(c, held.twist, twist_limit);
    held.friction = solve_friction(c, held.friction, more.surface_velocity, row.friction * load);

    // What a row holds at the end of a substep is what it has applied in that substep.
    held.total += f32(launch.mode == PASS_RELAX) * load;
    if EXTRAS {
        extras[index].rolling = more.rolling;
    }
    return held;
}
