// One invocation per pair. If the pair's contacts are streamed, it reads the rows and impulses of its manifolds, and
// writes their points and forces to `contact_reports`. A force is the impulse of all the substeps, divided by the
// tick's length.
#import events/outcome

#column read extras: ContactExtras
#column read bodies: Body
#buffer read_write contact_reports: array<ContactReport>

fn report_contact(pair: Pair, manifold: Manifold) {
    // The counter runs past the end of a list that the device cannot make longer: see `control/end`.
    let place = take_place(CONTACT_REPORTS);
    if place >= arrayLength(&contact_reports) {
        return;
    }
    let index = manifold.row;
    let row = unpacked_row(rows_at(index));
    let accumulated = impulses_at(index);
    let frame = frame_around(row.normal);
    // The points share the force as they did in the last substep, or evenly if that had none.
    let shares = select(vec4f(used_points(manifold.flags)), accumulated.normal, sum4(accumulated.normal) > 0.0);
    let body_a = bodies_at(manifold.body_a);
    let pair_shapes = shapes_of(pair, manifold.flags);

    var report: ContactReport;
    report.a = pair_shapes.x;
    report.b = pair_shapes.y;
    report.triangle = manifold.triangle;
    report.cell = body_a.cell;
    report.offset = body_a.offset + body_a.arm + row.arm_a;
    report.normal = row.normal;
    report.points = manifold.flags & MANIFOLD_POINTS;
    report.xs = row.us * frame[0].x + row.vs * frame[1].x;
    report.ys = row.us * frame[0].y + row.vs * frame[1].y;
    report.zs = row.us * frame[0].z + row.vs * frame[1].z;
    report.forces = shares * (accumulated.total / (sum4(shares) * tick.dt));
    report.friction = frame * vec3(extras_friction_total(index), 0.0) / tick.dt;
    contact_reports[place] = report;
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if has(pair.link, PAIR_STREAMED) {
        for (var slot = manifold_of(pair.link); slot != NO_MANIFOLD; slot = manifolds_next(slot)) {
            report_contact(pair, manifolds_at(slot));
        }
    }
}
