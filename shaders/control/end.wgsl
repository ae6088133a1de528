// One invocation. Hands the lists that this tick kept to the next, and makes that one due. If the host
// left too little room for the report, the tick stalls here, with the report safe, until it has made more.
#import control/launches

// A list that has outgrown what the device can bind holds whichever entries came first, so none of them is reported.
fn omit_what_overflowed() {
    if count(HITS) > tick.hit_capacity {
        set_count(ALL_HITS, max(count(ALL_HITS), count(HITS)));
        set_count(HITS, 0u);
    }
    if count(CONTACT_REPORTS) > tick.contact_report_capacity {
        set_count(OMITTED_CONTACTS, count(CONTACT_REPORTS));
        set_count(CONTACT_REPORTS, 0u);
    }
}

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 0u {
        return;
    }
    omit_what_overflowed();
    let lengths = vec4(count(REPORTED_BODIES), count(TOUCHES), count(HITS), count(CONTACT_REPORTS));
    if any(lengths > tick.report_room) || count(JOINT_REPORTS) > tick.joint_report_room {
        stall(PHASE_REPORT);
        return;
    }
    set_count(LISTED_BODIES, count(KEPT_BODIES));
    set_count(LISTED_SHAPES, count(KEPT_SHAPES));
    set_count(LISTED_JOINTS, count(KEPT_JOINTS));
    set_count(PAIRS, count(KEPT_PAIRS));
    set_count(DUE_TICK, tick.serial + 1u);
    set_count(DUE_PHASE, PHASE_START);
    set_count(RUNNING, 0u);
}
