// One invocation per streamed contact. It reads the contact and its shapes' bodies, and writes them in the public
// layout.
#import effects/pair

#buffer read contact_reports: array<ContactReport>
#buffer read_write public_contacts: array<TalusContact>

fn item_count() -> u32 {
    return public_events.contacts;
}

// A point with its force, or zero if the contact has too few points.
fn point_of(report: ContactReport, index: u32) -> vec4f {
    let point = point_at(report.cell, report.offset + vec3(report.xs[index], report.ys[index], report.zs[index]));
    return select(vec4(0.0), vec4(point, report.forces[index]), index < report.points);
}

fn run(item: u32) {
    let report = contact_reports[item];
    let direction = direction_of(report.a, report.b);
    var contact = TalusContact();
    contact.shapes = in_order(report.a, report.b);
    contact.bodies = bodies_of(contact.shapes);
    contact.normal = report.normal * direction;
    contact.friction = report.friction * direction;
    contact.triangle = report.triangle;
    contact.point_count = report.points;
    contact.force = sum4(report.forces);
    let points = array(point_of(report, 0u), point_of(report, 1u), point_of(report, 2u), point_of(report, 3u));
    contact.points = points;
    contact.center = (points[0] + points[1] + points[2] + points[3]).xyz / f32(max(report.points, 1u));
    public_contacts[item] = contact;
}
