// Whether a tick's report fits the buffer that the host has left for it. The importer supplies `count`.

// A list that is longer than the device can bind holds whichever entries happened to come first, so none of them is
// reported.
fn reported_hits() -> u32 {
    return select(count(HITS), 0u, count(HITS) > tick.hit_capacity);
}

fn reported_contacts() -> u32 {
    return select(count(CONTACT_REPORTS), 0u, count(CONTACT_REPORTS) > tick.contact_report_capacity);
}

fn report_fits() -> bool {
    let lengths = vec4(count(REPORTED_BODIES), count(TOUCHES), reported_hits(), reported_contacts());
    let has_room = count(JOINT_REPORTS) <= tick.joint_report_room && count(WATER_REPORTS) <= tick.water_report_room;
    return all(lengths <= tick.report_room) && has_room;
}
