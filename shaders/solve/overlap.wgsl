// Pushes apart bodies that were placed inside each other, as split impulses do. Their row is called embedded.
//
// A spring gives back the work that compressed it, but no work went into this overlap. Each spring in a line of such
// bodies would add its speed to the last one's, and the ends would fly off. So an embedded row is rigid, and only stops
// its bodies from closing. It separates them by pseudo-velocities p, which are capped for each body and leave no speed
// behind. The constraint is linear only, and keeps no accumulated impulse:
//   n . (p_b - p_a) >= min(excess / h, top speed)
//   K = n^T (M_a^-1 + M_b^-1) n
// Here h is the substep, and `excess` is the overlap beyond PUSH_OUT_DEPTH. The top speed is the fastest push-out for
// an embedded row. It is zero for any other row, which only passes pseudo-velocities on so that they make no new
// overlap.
#import solve/contact_pass
#import solve/pseudo_velocity

// `packed` is the body's pseudo-velocity as the row read it.
fn commit_pseudo_velocity(body: u32, packed: u32, change: vec3f, flags: u32, split: f32) {
    if is_jacobi() {
        // A row that pins its body acts on the whole body, and so outweighs the rows that push the body in.
        add_to_pseudo_sum(slot_of(body), change / select(split, 1.0, has(flags, PSEUDO_PINNED)), flags);
    } else {
        store_pseudo_velocity(body, changed_pseudo_velocity(packed, change, flags));
    }
}

// `packed` has the two bodies' pseudo-velocities. In each pair of values here, x is for body a and y is for body b.
fn push_out(contact: Contact, row: ContactRow, packed: vec2u, separation: f32, splits: vec2f) {
    let pseudo_a = unpacked_pseudo_velocity(packed.x);
    let pseudo_b = unpacked_pseudo_velocity(packed.y);
    let speeds = vec2(dot(pseudo_a, row.normal), dot(pseudo_b, row.normal));
    let excess = -separation - PUSH_OUT_DEPTH * tick.margin;
    let is_embedded = has(row.tag, ROW_EMBEDDED) && excess > 0.0;
    let target_speed = min(excess / tick.substep, select(0.0, tick.push_speed, is_embedded));
    let shortfall = max(target_speed - (speeds.y - speeds.x), 0.0);

    // A row with a body that is not dynamic, and an overlap of more than RELEASE_DEPTH margins, pins the other body, so
    // that no row between dynamic bodies may move it again in this substep. The floor thus wins even if its row has no
    // colour and so is solved first.
    let is_dynamic = vec2(has(row.tag, ROW_A_DYNAMIC), has(row.tag, ROW_B_DYNAMIC));
    let is_pinned = (packed & vec2(PSEUDO_PINNED)) != vec2(0u);
    let is_movable = select(is_dynamic, !is_pinned, all(is_dynamic));
    let pins_body = !all(is_dynamic) && separation < -RELEASE_DEPTH * tick.margin;
    let inverse_masses = mat2x3(contact.a.inverse_mass, contact.b.inverse_mass);
    let k = dot(row.normal * row.normal, inverse_masses * vec2f(is_movable));
    let impulse = row.normal * select(0.0, shortfall / max(k, TINY), k > TINY);

    // A body keeps going while another is close behind it, so a long line is set moving once and not in every substep.
    let is_close = separation < tick.push_speed * tick.substep;
    let is_followed = vec2(0.0 > speeds.y, speeds.x > 0.0);
    let is_sustained = vec2(is_embedded) | (vec2(is_close) & is_followed);
    let shared_flags = PSEUDO_RECENT | select(0u, PSEUDO_PINNED, pins_body);
    let flags = select(vec2(0u), vec2(PSEUDO_SUSTAINED), is_sustained) | vec2(shared_flags);
    let is_changed = is_movable & (is_sustained | vec2(shortfall > 0.0));
    if is_changed.x {
        commit_pseudo_velocity(body_a_of(row), packed.x, -contact.a.inverse_mass * impulse, flags.x, splits.x);
    }
    if is_changed.y {
        commit_pseudo_velocity(body_b_of(row), packed.y, contact.b.inverse_mass * impulse, flags.y, splits.y);
    }
}
