// Takes over the dormant list as `wake/put_back` has left it. The pairs have moved, so the rest index no longer holds.
#import common/counters

fn take_over_repacked_list() {
    set_count(DORMANT_PAIRS, count(UNDISTURBED_PAIRS));
    set_count(UNDISTURBED_PAIRS, 0u);
    set_count(DORMANT_HOLES, 0u);
    set_count(HAS_REST_INDEX, 0u);
}
