// The last kernel of every attempt at a tick. It runs as one invocation, and reads and writes the counters.
//
// It hands the lists that this tick kept to the next tick, makes that tick due and clears the predicate. If the host's
// readback buffer is too small for the report, the tick stalls here instead. The report stays on the GPU until the host
// has made a larger buffer.
#import common/report_room
#import control/launches

fn omit_what_overflowed() {
    if reported_hits() != count(HITS) {
        set_count(ALL_HITS, max(count(ALL_HITS), count(HITS)));
        set_count(HITS, 0u);
    }
    if reported_contacts() != count(CONTACT_REPORTS) {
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
    if !report_fits() {
        stall(PHASE_REPORT);
        return;
    }
    // Only `zones/census` clears this.
    set_count(HAS_OVERLOADS, count(HAS_OVERLOADS) | count(OVERLOADS));
    set_count(LISTED_BODIES, count(KEPT_BODIES));
    set_count(LISTED_SHAPES, count(KEPT_SHAPES));
    set_count(LISTED_JOINTS, count(KEPT_JOINTS));
    set_count(PAIRS, count(KEPT_PAIRS));
    set_count(DUE_TICK, tick.serial + 1u);
    set_count(DUE_PHASE, PHASE_START);
    set_count(RUNNING, 0u);
}
