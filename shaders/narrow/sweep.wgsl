// One invocation per pair of the queue `launch.index`. Decides with the kernel's `find_axis` whether the
// shapes are within the margin, or will meet in this tick on their present course.
//
// Widening the margin by the speed would be simpler, and would stop a body on the plane of a corner that
// it is about to miss. So b is advanced conservatively, and only a real meeting gets a manifold.
#import common/for_each
#import geometry/sat
#import narrow/verdict

const SWEEP_ROUNDS: u32 = 6u;
// What `find_axis` gives as the separation of cores that it cannot part.
const CORES_OVERLAP: f32 = -FAR;
// The most iterations of the separating axis test that one invocation takes on alone.
const SMALL_SAT: u32 = 2048u;

fn item_count() -> u32 {
    return count(launch.index);
}

// A shape has to reach a sensor to enter it, and to clear it to leave.
fn sense(index: u32, pair: Pair, gap: f32) {
    let is_inside = gap <= select(0.0, tick.touch, has(pair.link, PAIR_INSIDE));
    kept_pairs[index].link = (pair.link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, is_inside);
    kept_pairs[index].slack = select(abs(gap), 0.0, gap == CORES_OVERLAP);
}

fn run(item: u32) {
    let index = queues[queue_slot(launch.index, item)];
    let pair = kept_pairs[index];
    let couple = couple_at(pair, 0.0);
    let is_sensor = has(pair.link, PAIR_SENSOR);


    var gap = 0.0;
    var normal = vec3(0.0);
    var time = 0.0;
    var round = 0u;
    var misses = false;
    loop {
        var b = couple.b.convex;
        b.position += time * couple.travel;
        let axis = find_axis(couple.a.convex, b, negligible(couple));
        gap = select(gap, axis.separation, round == 0u);
        normal = select(normal, axis.normal, axis.separation != CORES_OVERLAP);
        round++;

        let arrived = is_sensor || gap <= tick.margin || axis.separation <= tick.slop;
        let closing = -dot(normal, couple.travel);
        let stride = axis.separation - 0.5 * tick.slop;
        misses = !arrived && stride >= closing * (1.0 - time);
        if !arrived && !misses && round < SWEEP_ROUNDS {
            time += stride / closing;
        }
        if arrived || misses || round == SWEEP_ROUNDS {
            break;
        }
    }

    if is_sensor {
        sense(index, pair, gap);
    } else if misses {
        part(index, pair, gap - tick.margin);
    } else if gap == CORES_OVERLAP {
        enqueue(select(QUEUE_LARGE_HULLS, QUEUE_SMALL_HULLS, sat_work(couple.a.convex, couple.b.convex) <= SMALL_SAT), index);
    } else {
        meet(index, pair, couple, normal, time);
    }
}
