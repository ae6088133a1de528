// What the three passes over contact rows share: `solve/warm_start`, `solve/iterate` and `solve/restitution`.
//
// One invocation loads a row and its two bodies, calls the pass's `solve_row`, and stores the results. `solve_row`
// changes the velocities in the `Contact`, and returns the row's new accumulated impulses. One dispatch covers the
// colours that `launch.index` names.
#import common/in_turn
#import constraint/bodies
#import constraint/contact
#import solve/carrier
#import types/contact

#column read rows: ContactRow
#column read_write impulses: Impulses
// CONTACT_EXTRAS is on in a world whose contacts need this column, as for rolling resistance or conveyors.
#column read_write extras: ContactExtras

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn due_turns() -> u32 {
    return count(USED_COLORS);
}

fn span_of(color: u32) -> vec2u {
    return count(COLOR_STARTS + color) + vec2(0u, count(COLOR_SIZES + color));
}

fn load_contact_body(body: u32, inertia: Inertia, arm: vec3f, split: f32) -> ContactBody {
    let inverse_mass = linear_response(inertia) * split;
    let inverse_inertia = angular_response(inertia) * split;
    return ContactBody(motions_linear(body), motions_angular(body), inverse_mass, inverse_inertia, arm);
}

// How far a body has moved and turned since the tick began, with the packed pseudo-velocity that is stored beside that.
struct Travel {
    linear: vec3f,
    angular: vec3f,
    pseudo_velocity: u32,
}

fn travel_of(body: u32) -> Travel {
    return Travel(motions_delta_position(body), motions_delta_angle(body), motions_pseudo_velocity(body));
}

// Each point's separation now, estimated from the bodies' travel. `contact` has to have the row's own arms, so this
// comes before `follow_carrier`.
fn current_separations(row: ContactRow, contact: Contact, a: Travel, b: Travel) -> vec4f {
    let first_order = normal_velocities(contact, a.linear, a.angular, b.linear, b.angular);
    return row.separations + first_order + curvature_gap(row, a.angular, b.angular, b.linear - a.linear);
}

fn twist_of(body: ContactBody) -> Twist {
    return Twist(body.linear, body.angular);
}

fn run(index: u32, color: u32) {
    let row = rows_at(index);
    let body_a = body_a_of(row);
    let inertia_a = inertias_at(body_a);
    let inertia_b = inertias_at(row.body_b);
    let inverse_masses = vec2(inertia_a.inverse_mass, inertia_b.inverse_mass);
    let splits = vec2(
        mass_split(body_a, inertia_a.inverse_mass, inertia_b.inverse_mass),
        mass_split(row.body_b, inertia_b.inverse_mass, inertia_a.inverse_mass),
    );
    let before = Contact(
        load_contact_body(body_a, inertia_a, row.arm_a, splits.x),
        load_contact_body(row.body_b, inertia_b, row.arm_b, splits.y),
        frame_around(row.normal),
        row.us,
        row.vs,
    );

    var contact = before;
    var accumulated = solve_row(&contact, index, row, splits, split_mass_ratio(inverse_masses, splits));

    // A row whose result is not finite is cleared and leaves its bodies alone, so that the fault does not spread.
    let is_valid = is_finite(contact.a.linear + contact.a.angular + contact.b.linear + contact.b.angular);
    if !is_valid {
        accumulated = Impulses();
    }
    // The warm start changes no impulse, so it has nothing else to store.
    if !WARM_START || !is_valid {
        set_impulses(index, accumulated);
    }
    if is_valid && has(row.tag, ROW_A_DYNAMIC) {
        commit_velocity(body_a, twist_of(before.a), twist_of(contact.a), splits.x);
    }
    if is_valid && has(row.tag, ROW_B_DYNAMIC) {
        commit_velocity(row.body_b, twist_of(before.b), twist_of(contact.b), splits.y);
    }
}
