// One invocation per pair. Reports the points and forces of one that is streamed. A force is the impulse
// of all the substeps over the length of the tick.
#import events/outcome

#column read extras: Extras
#column read bodies: Body
#buffer read_write contact_reports: array<ContactReport>

fn report(pair: Pair, m: Manifold) {
    // The counter runs past the end of a list that the device cannot make longer: see `control/end`.
    let place = take_place(CONTACT_REPORTS);
    if place >= arrayLength(&contact_reports) {
        return;
    }
    let row = rows_at(row_index(m));
    let held = impulses_at(row_index(m));
    let frame = frame_around(row.normal);
    // The points share the force as they did in the last substep, or evenly if that had none.
    let shares = select(vec4f(used_points(m.flags)), held.normal, sum4(held.normal) > 0.0);
    let body = bodies_at(body_a_of(row));
    let shapes = shapes_of(pair, m);
    contact_reports[place] = ContactReport(
        body.cell, shapes.x,
        body.offset + body.arm + row.arm_a, shapes.y,
        row.normal, m.flags & MANIFOLD_POINTS,
        frame * vec3(extras_friction_total(row_index(m)), 0.0) / tick.dt, m.triangle,
        row.us * frame[0].x + row.vs * frame[1].x,
        row.us * frame[0].y + row.vs * frame[1].y,
        row.us * frame[0].z + row.vs * frame[1].z,
        shares * (held.total / (sum4(shares) * tick.dt)),
    );
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if has(pair.link, PAIR_STREAMED) {
        for (var slot = manifold_of(pair.link); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
            report(pair, manifolds_at(slot));
        }
    }
}
