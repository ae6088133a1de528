// What the kernels that look for an axis share: the queues that they read and fill.
#import common/counters
#import narrow/couple

var<storage, read_write> queues: array<u32>;
var<storage, read_write> axes: array<Approach>;

fn enqueue(queue: u32, index: u32) {
    queues[queue_slot(queue, take_place(queue))] = index;
}

// Orders a manifold along `normal`, for the poses `time` of the way through the tick.
fn meet(index: u32, pair: Pair, couple: Couple, normal: vec3f, time: f32) {
    axes[index] = Approach(normal, time);
    if time > 0.0 && is_fast(couple) {
        set_count(HAS_FAST_IMPACTS, 1u);
    }
    let has_no_face = couple.b.shape.kind == SHAPE_SPHERE || couple.a.shape.kind == SHAPE_CAPSULE;
    enqueue(select(QUEUE_CLIP, QUEUE_ROUND, has_no_face), index);
    if manifold_of(pair.link) == NO_MANIFOLD {
        atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
    }
}
