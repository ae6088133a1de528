// One invocation. Hands the lists that this tick kept to the next, and makes that one due.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    if count(RUNNING) == 0u {
        return;
    }
    set_count(REPORTED_BODIES, count(LISTED_BODIES));
    set_count(LISTED_BODIES, count(KEPT_BODIES));
    set_count(LISTED_SHAPES, count(KEPT_SHAPES));
    set_count(PAIRS, count(KEPT_PAIRS));
    set_count(DUE_TICK, tick.number + 1u);
    set_count(DUE_PHASE, PHASE_START);
    set_count(RUNNING, 0u);
}
