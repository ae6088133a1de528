// One invocation per row of the colour `launch.index`, for a pass that gives `apply`, which returns the row's impulses.
#import solve/bodies
#import solve/contact
#import types/contact

#sheet rows: Row
#sheet impulses: Impulses
var<storage, read_write> extras: array<Extras>;

fn item_count() -> u32 {
    return count(COLOR_SIZES + launch.index);
}

fn side_of(body: u32, inertia: Inertia, arm: vec3f, split: f32) -> Side {
    return Side(motions[body].linear, motions[body].angular, linear_response(inertia) * split, angular_response(inertia) * split, arm);
}

// Each point's separation now, to first order in the motion since the tick began.
fn separations_now(row: Row, c: Contact) -> vec4f {
    let a = displacements_at(row.body_a);
    let b = displacements_at(row.body_b);
    return row.separations + parting(c, a.shift, a.turn, b.shift, b.turn);
}

fn run(item: u32) {
    let index = count(COLOR_STARTS + launch.index) + item;
    let row = rows_at(index);
    let a = inertias_at(row.body_a);
    let b = inertias_at(row.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass);
    let split = vec2(split_of(row.body_a, a.inverse_mass, b.inverse_mass), split_of(row.body_b, b.inverse_mass, a.inverse_mass));
    let before = Contact(side_of(row.body_a, a, row.arm_a, split.x), side_of(row.body_b, b, row.arm_b, split.y), frame_around(row.normal), row.us, row.vs);

    var c = before;
    let held = apply(&c, index, row, stiffness_of(inverse_masses, split));
    let is_sound = is_finite(c.a.linear + c.a.angular + c.b.linear + c.b.angular);
    let tangential = select(vec4(0.0), vec4(held.friction, held.twist, held.total), is_sound);
    set_impulses(index, Impulses(select(vec4(0.0), held.normal, is_sound), tangential.xy, tangential.z, tangential.w));
    if !is_sound {
        return;
    }
    if has(row.flags, MANIFOLD_A_DYNAMIC) {
        commit(row.body_a, Twist(before.a.linear, before.a.angular), Twist(c.a.linear, c.a.angular), split.x);
    }
    if has(row.flags, MANIFOLD_B_DYNAMIC) {
        commit(row.body_b, Twist(before.b.linear, before.b.angular), Twist(c.b.linear, c.b.angular), split.y);
    }
}
