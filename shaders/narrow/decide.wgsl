// One invocation per pair of the queue `launch.index`. It decides whether the pair meets in this tick.
//
// It reads the pair's shapes, bodies and velocities, and sweeps them with the importing kernel's `find_axis` (see
// `contact/advancement`). A pair that meets gets its axis in `axes`, and is queued for a manifold. A pair whose cores
// overlap is queued for the separating axis test. A pair that misses, or has a sensor, only gets new flags and slack.
#import common/for_counted
#import geometry/sat
#import contact/advancement
#import narrow/result

// The most iterations of the separating axis test that one invocation takes on alone.
const MAX_SMALL_SAT_WORK: u32 = 2048u;

fn item_count() -> u32 {
    return count(launch.index);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(launch.index, item));
    let pair = kept_pairs_at(index);
    let local = local_pair_of(pair);
    let swept = sweep_pair(local, pair);
    if has(pair.link, PAIR_SENSOR) {
        set_kept_pairs_link(index, (pair.link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, is_inside_sensor(swept, pair)));
        // Nothing can change until the shape has moved as far as the sensor's surface, if that distance is known.
        let is_gap_unknown = swept.start_gap == CORES_OVERLAP || swept.time > 0.0;
        set_kept_pairs_slack(index, select(abs(swept.start_gap), 0.0, is_gap_unknown));
    } else if swept.misses {
        mark_separated(index, pair, swept.start_gap - margin_of(local));
    } else if swept.start_gap == CORES_OVERLAP {
        // Each call names one counter, so that a compiler can fold a warp's additions to it into one.
        if sat_work(local.a.convex, local.b.convex) <= MAX_SMALL_SAT_WORK {
            enqueue(QUEUE_SMALL_HULLS, index);
        } else {
            enqueue(QUEUE_LARGE_HULLS, index);
        }
    } else {
        request_manifold(index, pair, local, swept.axis.normal, swept.time);
    }
}
