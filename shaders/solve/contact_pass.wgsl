// What every pass over contact rows shares. `solve_contact` loads a row and its two bodies, calls `solve_row`, and
// stores the results. `solve/substep_row` or `solve/restitution` defines `solve_row`, which changes the velocities in
// the `Contact`, and returns the row's new accumulated impulses. It also defines `takes_row`.
#import constraint/contact
#import constraint/row
#import constraint/schedule
#import solve/carrier
#import solve/sweep

#column read rows: PackedRow
#column read_write impulses: Impulses
// CONTACT_EXTRAS is on in a world whose contacts need this column, as for rolling resistance or conveyors.
#column read_write extras: ContactExtras

// These two return handles: see `constraint/bodies`.
fn body_a_of(row: ContactRow) -> u32 {
    return handle_in_row(row.tag & ROW_SLOT, has(row.tag, ROW_A_DYNAMIC));
}

fn body_b_of(row: ContactRow) -> u32 {
    return handle_in_row(row.body_b, has(row.tag, ROW_B_DYNAMIC));
}

fn load_contact_body(body: u32, inertia: Inertia, arm: vec3f, scale: f32) -> ContactBody {
    let velocity = velocity_of(body);
    let inverse_mass = linear_response(inertia) * scale;
    let inverse_inertia = angular_response(inertia) * scale;
    return ContactBody(velocity.linear, velocity.angular, inverse_mass, inverse_inertia, arm);
}

// Each point's separation now, estimated from the bodies' travel. `contact` has to have the row's own arms, so this
// comes before `follow_carrier`.
fn current_separations(row: ContactRow, contact: Contact, a: Travel, b: Travel) -> vec4f {
    let first_order = normal_velocities(contact, a.linear, a.angular, b.linear, b.angular);
    return row.separations + first_order + curvature_gap(row, a.angular, b.angular, b.linear - a.linear);
}

fn solve_contact(index: u32) {
    let row = unpacked_row(rows_at(index));
    if !takes_row(row) {
        return;
    }
    let body_a = body_a_of(row);
    let body_b = body_b_of(row);
    let inertia_a = inertia_of(body_a);
    let inertia_b = inertia_of(body_b);
    let inverse_masses = vec2(inertia_a.inverse_mass, inertia_b.inverse_mass);
    let splits = vec2(
        mass_split(body_a, inertia_a.inverse_mass, inertia_b.inverse_mass),
        mass_split(body_b, inertia_b.inverse_mass, inertia_a.inverse_mass),
    );
    let scales = select(splits, splits / sweep.inflations, ZONED);
    var contact = Contact(
        load_contact_body(body_a, inertia_a, row.arm_a, scales.x),
        load_contact_body(body_b, inertia_b, row.arm_b, scales.y),
        frame_around(row.normal),
        row.us,
        row.vs,
    );
    let inflated = select(inverse_masses, inverse_masses / sweep.inflations, ZONED);
    var accumulated = solve_row(&contact, index, row, splits, split_mass_ratio(inflated, splits));

    // A row whose result is not finite is cleared and leaves its bodies alone, so that the fault does not spread.
    let is_valid = is_finite(contact.a.linear + contact.a.angular + contact.b.linear + contact.b.angular);
    if !is_valid {
        accumulated = Impulses();
    }
    // The warm start changes no impulse, so it has nothing else to store.
    if !is_warm_start() || !is_valid {
        set_impulses(index, accumulated);
    }
    if is_valid && has(row.tag, ROW_A_DYNAMIC) {
        commit_velocity(body_a, Twist(contact.a.linear, contact.a.angular), splits.x);
    }
    if is_valid && has(row.tag, ROW_B_DYNAMIC) {
        commit_velocity(body_b, Twist(contact.b.linear, contact.b.angular), splits.y);
    }
}
