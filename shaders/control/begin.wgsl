// The first kernel of every attempt at a tick. It runs as one invocation, reads the tick's parameters, reads and
// writes the counters, and writes `sizes`.
//
// It sets the predicate `RUNNING` only if this attempt's tick, phase and epoch are the ones that are due, and every
// other kernel does nothing while the predicate is cleared. That disarms the ticks behind a stall, and encoders that
// are stale or out of order. It then resets the counters of the phase that the attempt starts from.
#import control/launches

@compute @workgroup_size(1)
fn main() {
    // Every attempt clears the predicate as it ends. If one has not, the driver cut it short, and the state is beyond
    // repair.
    if count(RUNNING) == 1u {
        set_count(DUE_PHASE, PHASE_ABORTED);
    }
    let due = tick.epoch >= count(EPOCH) && tick.serial == count(DUE_TICK) && tick.phase == count(DUE_PHASE);
    set_count(RUNNING, u32(due));
    if !due {
        return;
    }
    set_count(EPOCH, tick.epoch);
    if tick.phase == PHASE_START {
        for (var counter = 0u; counter < TICK_COUNTERS; counter++) {
            set_count(counter, 0u);
        }
        set_count(LOWEST_LEAF, NONE);
        set_count(WAKE_REQUESTED, max(tick.wake_all, count(WAKE_REQUESTED_AHEAD)));
        set_count(WAKE_REQUESTED_AHEAD, 0u);
        set_count(HAS_REST_INDEX, count(HAS_REST_INDEX) * tick.keeps_rest_index);
        set_count(PENDING_PIECES, count(PENDING_PIECES) * tick.has_fractures);
        // In a batch the pass for fast impacts always runs, since what one world needs must not decide what is done to
        // another.
        set_count(HAS_FAST_IMPACTS, u32(tick.worlds > 1u));
        set_count(BODY_DIGEST, count(BODY_DIGEST) * (1u - tick.rehash));
        set_count(BODY_DIGEST + 1u, count(BODY_DIGEST + 1u) * (1u - tick.rehash));
    }
    if tick.phase == PHASE_CONCAVE {
        set_count(EXTRA_SUBTREE_TASKS, 0u);
        set_count(TRIANGLE_CONTACTS, 0u);
        for (var group = 0u; group < TRIANGLE_CLASSES; group++) {
            set_count(CLASS_SIZES + group, 0u);
        }
    }
    if tick.phase == PHASE_SEARCH {
        set_count(NEW_PAIRS, 0u);
        set_count(WIDE_QUERIES, 0u);
        set_count(VISITS, 0u);
    }
    write_sizes();
}
