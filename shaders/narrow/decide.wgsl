// One invocation per pair of the queue `launch.index`. Sweeps it, and sends it on its way.
#import common/for_counted
#import geometry/sat
#import contact/advancement
#import narrow/result

// The most iterations of the separating axis test that one invocation takes on alone.
const SMALL_SAT: u32 = 2048u;

fn item_count() -> u32 {
    return count(launch.index);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(launch.index, item));
    let pair = kept_pairs_at(index);
    let couple = local_pair_of(pair);
    let m = sweep_pair(couple, pair);
    if has(pair.link, PAIR_SENSOR) {
        set_kept_pairs_link(index, (pair.link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, is_inside(m, pair)));
        set_kept_pairs_slack(index, select(abs(m.gap), 0.0, m.gap == CORES_OVERLAP || m.time > 0.0));
    } else if m.misses {
        part(index, pair, m.gap - tick.margin);
    } else if m.gap == CORES_OVERLAP {
        enqueue(select(QUEUE_LARGE_HULLS, QUEUE_SMALL_HULLS, sat_work(couple.a.convex, couple.b.convex) <= SMALL_SAT), index);
    } else {
        meet(index, pair, couple, m.axis.normal, m.time);
    }
}
