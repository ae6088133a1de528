// What the kernels that look for an axis share: the queues that they read and fill.
#import common/counters
#import common/landing
#import contact/local_pair
#import types/scratch

#column read_write queues: u32
#column read_write axes: Approach
#buffer read_write claims: array<Claims>

fn enqueue(queue: u32, index: u32) {
    set_queues(queue_slot(queue, take_place(queue)), index);
}

// Whether a rider's middle lies squarely over one face of a box all the way to their meeting, so that it cannot be
// coming at a seam.
fn is_over_face(tile: PairShape, rider: PairShape, shift: vec3f) -> bool {
    let offset = rider.convex.position - tile.convex.position;
    let is_beyond = max(abs(offset * tile.convex.axes), abs((offset + shift) * tile.convex.axes)) > tile.shape.extent;
    return tile.shape.kind == SHAPE_BOX && dot(vec3u(is_beyond), vec3(1u)) <= 1u;
}

// Has `continuous/cull` look at a body that comes at what may be a seam. Exactly one of the shapes has to be dynamic.
fn note_if_at_edge(c: LocalPair, time: f32) {
    let is_clear = select(is_over_face(c.a, c.b, time * c.travel), is_over_face(c.b, c.a, -time * c.travel), c.a.is_dynamic);
    if !is_clear {
        atomicOr(&claims[select(c.b.shape.body, c.a.shape.body, c.a.is_dynamic)].votes, VOTE_AT_EDGE);
        set_count(HAS_FAST_IMPACTS, 1u);
    }
}

// Orders a manifold along `normal`, for the poses `time` of the way through the tick.
fn meet(index: u32, pair: Pair, couple: LocalPair, normal: vec3f, time: f32) {
    set_axes(index, Approach(normal, time));
    if time > 0.0 && is_fast(couple) {
        set_count(HAS_FAST_IMPACTS, 1u);
    }
    if couple.a.is_dynamic != couple.b.is_dynamic && is_landing(normal, couple.travel) {
        note_if_at_edge(couple, time);
    }
    let has_no_face = couple.b.shape.kind == SHAPE_SPHERE || couple.a.shape.kind == SHAPE_CAPSULE;
    enqueue(select(QUEUE_CLIP, QUEUE_ROUND, has_no_face), index);
    if manifold_of(pair.link) == NO_MANIFOLD {
        atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
    }
}
