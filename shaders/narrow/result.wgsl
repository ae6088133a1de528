// The outputs of the kernels that find an axis: `axes`, the queues of the later kernels, and the votes in `claims`.
#import common/counters
#import common/landing
#import constraint/overload
#import contact/local_pair
#import types/scratch

#column read dynamics: Dynamics
#column read_write queues: u32
#column read_write axes: Approach
#buffer read_write claims: array<Claims>

fn enqueue(queue: u32, index: u32) {
    set_queues(queue_slot(queue, take_place(queue)), index);
}

// Whether the obstacle is a box, and the mover's centre lies over one face of it all the way to their meeting. Such a
// mover cannot be coming at a seam. `travel` is how far it moves until they meet.
fn is_over_face(obstacle: PairShape, mover: PairShape, travel: vec3f) -> bool {
    let offset = mover.convex.position - obstacle.convex.position;
    let furthest = max(abs(offset * obstacle.convex.axes), abs((offset + travel) * obstacle.convex.axes));
    let axes_outside = dot(vec3u(furthest > obstacle.shape.extent), vec3(1u));
    return obstacle.shape.kind == SHAPE_BOX && axes_outside <= 1u;
}

// Asks `continuous/cull` to look at a body that comes at what may be a seam. Exactly one body has to be dynamic.
fn flag_if_at_edge(local: LocalPair, time: f32) {
    let b_is_over_a = is_over_face(local.a, local.b, time * local.travel);
    let a_is_over_b = is_over_face(local.b, local.a, -time * local.travel);
    if !select(b_is_over_a, a_is_over_b, local.a.is_dynamic) {
        let mover = select(local.b.shape.body, local.a.shape.body, local.a.is_dynamic);
        atomicOr(&claims[mover].votes, VOTE_AT_EDGE);
        set_count(HAS_FAST_IMPACTS, 1u);
    }
}

// Asks for a zone if one of two dynamic bodies comes at a much lighter one, which may have nowhere to go. By the time
// that the load showed, the tick of the blow would be over.
fn flag_if_striking(slots: vec2u, normal: vec3f) {
    let inverse_masses = vec2(dynamics_inverse_mass(slots.x), dynamics_inverse_mass(slots.y));
    let is_b_heavier = inverse_masses.y < inverse_masses.x;
    let heavy = select(slots.x, slots.y, is_b_heavier);
    let own_speed = dot(motions_linear(heavy), select(normal, -normal, is_b_heavier));
    if mass_contrast(inverse_masses) >= HEAVY_RATIO && own_speed > 0.5 * tick.bounce_speed {
        if are_fragments(bodies_flags(slots.x), bodies_flags(slots.y)) {
            return;
        }
        atomicOr(&claims[heavy].votes, VOTE_STRIKES);
        set_count(OVERLOADS, 1u);
    }
}

// Queues `kept_pairs[index]` for a manifold along `normal`, at the poses that the shapes have at `time`.
fn request_manifold(index: u32, pair: Pair, local: LocalPair, normal: vec3f, time: f32) {
    set_axes(index, Approach(normal, time));
    if time > 0.0 && is_fast(local) {
        set_count(HAS_FAST_IMPACTS, 1u);
    }
    if has_obstacle(local) && is_landing(normal, local.travel) {
        flag_if_at_edge(local, time);
    }
    if local.a.is_dynamic && local.b.is_dynamic && -dot(local.travel, normal) > 0.5 * tick.bounce_speed * tick.dt {
        flag_if_striking(vec2(local.a.shape.body, local.b.shape.body), normal);
    }
    // A pair has the shape of higher rank first, so this is a sphere on any shape, or two capsules.
    let has_no_face = local.b.shape.kind == SHAPE_SPHERE || local.a.shape.kind == SHAPE_CAPSULE;
    // Each queue has a branch of its own, so that a GPU can merge the appends of a subgroup into one atomic.
    if has_no_face {
        enqueue(QUEUE_ROUND, index);
    } else {
        enqueue(QUEUE_CLIP, index);
    }
    if manifold_of(pair.link) == NO_MANIFOLD {
        atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
    }
}
