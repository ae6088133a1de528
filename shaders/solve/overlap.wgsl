// Pushes out the overlap of bodies that were put into each other, as split impulses do.
//
// A spring gives back the work that pressed it, but nothing paid for this overlap. Each spring in a line of such bodies
// would add its speed to the last one's, and the ends would fly off. So an embedded row is rigid, and only stops its
// bodies from closing. It parts them by pseudo-velocities, which are capped for each body and leave no speed behind.
#import constraint/contact
#import solve/pseudo_velocity
#import types/contact

// `words` has the two bodies' pseudo-velocities. A row that is not embedded passes them on, so that they make no new
// overlap. It writes nothing unless one of its bodies is being pushed out.
fn push_out(c: Contact, row: Row, words: vec2u, separation: f32, split: vec2f) {
    let a = unpacked_pseudo_velocity(words.x);
    let b = unpacked_pseudo_velocity(words.y);
    let speeds = vec2(dot(a, row.normal), dot(b, row.normal));
    let excess = -separation - PUSH_OUT_DEPTH * tick.margin;
    let is_embedded = has(row.tag, ROW_EMBEDDED) && excess > 0.0;
    let wanted = min(excess / tick.substep, select(0.0, tick.push_speed, is_embedded));
    let shortfall = max(wanted - (speeds.y - speeds.x), 0.0);

    // The floor has the last word, even if its row has no colour and so comes first.
    let yields = vec2(has(row.tag, ROW_A_DYNAMIC), has(row.tag, ROW_B_DYNAMIC));
    let is_pinned = (words & vec2(PSEUDO_PINNED)) != vec2(0u);
    let is_free = select(yields, !is_pinned, all(yields));
    let pins = !all(yields) && separation < -RELEASE_DEPTH * tick.margin;
    let response = dot(row.normal * row.normal, mat2x3(c.a.inverse_mass, c.b.inverse_mass) * vec2f(is_free));
    let impulse = row.normal * select(0.0, shortfall / max(response, TINY), response > TINY);

    // A body keeps going while another is close behind it, so a long line is set moving once and not in every substep.
    let is_close = separation < tick.push_speed * tick.substep;
    let is_sustained = vec2(is_embedded) | (vec2(is_close) & vec2(0.0 > speeds.y, speeds.x > 0.0));
    let flags = select(vec2(0u), vec2(PSEUDO_SUSTAINED), is_sustained) | vec2(PSEUDO_RECENT | select(0u, PSEUDO_PINNED, pins));
    let is_changed = is_free & (is_sustained | vec2(shortfall > 0.0));
    if is_changed.x {
        commit_pseudo_velocity(body_a_of(row), words.x, -c.a.inverse_mass * impulse, flags.x, split.x);
    }
    if is_changed.y {
        commit_pseudo_velocity(row.body_b, words.y, c.b.inverse_mass * impulse, flags.y, split.y);
    }
}
