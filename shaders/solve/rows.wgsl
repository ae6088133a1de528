// One invocation per row of a colour, for a pass that gives `apply`, which returns the row's impulses.
#import common/in_turn
#import constraint/bodies
#import solve/carrier
#import constraint/contact
#import types/contact

#column read rows: Row
#column read_write impulses: Impulses
#column read_write extras: Extras

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn due_turns() -> u32 {
    return count(USED_COLORS);
}

fn span_of(color: u32) -> vec2u {
    return count(COLOR_STARTS + color) + vec2(0u, count(COLOR_SIZES + color));
}

fn side_of(body: u32, inertia: Inertia, arm: vec3f, split: f32) -> Side {
    return Side(motions_linear(body), motions_angular(body), linear_response(inertia) * split, angular_response(inertia) * split, arm);
}

// The part of a body's `Motion` that is not its velocity.
struct Travel {
    shift: vec3f,
    turn: vec3f,
    pseudo_velocity: u32,
}

fn travel_of(body: u32) -> Travel {
    return Travel(motions_shift(body), motions_turn(body), motions_pseudo_velocity(body));
}

// Each point's separation now, from the motion since the tick began. `c` has to have the row's own arms.
fn separations_now(row: Row, c: Contact, a: Travel, b: Travel) -> vec4f {
    return row.separations + normal_velocities(c, a.shift, a.turn, b.shift, b.turn) + curvature_gap(row, a.turn, b.turn, b.shift - a.shift);
}

fn run(index: u32, color: u32) {
    let row = rows_at(index);
    let body_a = body_a_of(row);
    let a = inertias_at(body_a);
    let b = inertias_at(row.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass);
    let split = vec2(split_of(body_a, a.inverse_mass, b.inverse_mass), split_of(row.body_b, b.inverse_mass, a.inverse_mass));
    let before = Contact(side_of(body_a, a, row.arm_a, split.x), side_of(row.body_b, b, row.arm_b, split.y), frame_around(row.normal), row.us, row.vs);

    var c = before;
    var held = apply(&c, index, row, split, stiffness_of(inverse_masses, split));
    let is_sound = is_finite(c.a.linear + c.a.angular + c.b.linear + c.b.angular);
    if !is_sound {
        held = Impulses();
    }
    if !WARM_START || !is_sound {
        set_impulses(index, held);
    }
    if is_sound && has(row.tag, ROW_A_DYNAMIC) {
        commit(body_a, Twist(before.a.linear, before.a.angular), Twist(c.a.linear, c.a.angular), split.x);
    }
    if is_sound && has(row.tag, ROW_B_DYNAMIC) {
        commit(row.body_b, Twist(before.b.linear, before.b.angular), Twist(c.b.linear, c.b.angular), split.y);
    }
}
