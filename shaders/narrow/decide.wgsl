// One invocation per pair of the queue `launch.index`. Sweeps it, and sends it on its way.
#import common/for_counted
#import geometry/sat
#import narrow/sweep
#import narrow/verdict

// The most iterations of the separating axis test that one invocation takes on alone.
const SMALL_SAT: u32 = 2048u;

fn item_count() -> u32 {
    return count(launch.index);
}

// Whether a shape only skims over the edge of a box that cannot yield, as it does at the seam between flush
// tiles: it is sunk no further under one of the box's other faces than it would be at rest. `normal` and
// `travel` are the shape's, from the box.
fn skims(tile: Party, other: Party, normal: vec3f, travel: vec3f) -> bool {
    let apart = other.convex.position - tile.convex.position;
    let offset = apart * tile.convex.axes;
    let turn = transpose(tile.convex.axes) * other.convex.axes;
    let drops = min(travel * tile.convex.axes * sign(offset), vec3(0.0));
    let clearances = abs(offset) + drops - tile.shape.extent - mat3x3(abs(turn[0]), abs(turn[1]), abs(turn[2])) * other.shape.extent;
    let is_own = abs(normal * tile.convex.axes) > vec3(0.9999995);
    let choice = pick_least(vec4(select(-clearances, vec3(FAR), is_own), FAR)).xyz;
    let face = tile.convex.axes * (choice * sign(offset));
    let gap = dot(support(other.convex, -face) - tile.convex.position, face) - dot(choice, tile.shape.extent) - other.shape.radius;
    return comes_at_edge(normal, face, travel) && gap + dot(choice, drops) - tile.swing - other.swing > -min(tick.slop, 0.25 * other.shape.inner_radius);
}

fn is_seam(c: Couple, normal: vec3f) -> bool {
    let is_first = c.a.shape.kind == SHAPE_BOX && !c.a.is_dynamic;
    if !is_first && (c.b.shape.kind != SHAPE_BOX || c.b.is_dynamic) {
        return false;
    }
    var seen = c;
    if !is_first {
        seen = Couple(c.b, c.a, -c.travel);
    }
    return skims(seen.a, seen.b, select(-normal, normal, is_first), seen.travel);
}

fn run(item: u32) {
    let index = queues[queue_slot(launch.index, item)];
    let pair = kept_pairs[index];
    let couple = couple_of(pair);
    let m = sweep_pair(couple, pair);
    if has(pair.link, PAIR_SENSOR) {
        kept_pairs[index].link = (pair.link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, is_inside(m, pair));
        kept_pairs[index].slack = select(abs(m.gap), 0.0, m.gap == CORES_OVERLAP || m.time > 0.0);
    } else if m.misses {
        part(index, pair, m.gap - tick.margin);
    } else if m.gap == CORES_OVERLAP {
        enqueue(select(QUEUE_LARGE_HULLS, QUEUE_SMALL_HULLS, sat_work(couple.a.convex, couple.b.convex) <= SMALL_SAT), index);
    } else if is_seam(couple, m.axis.normal) {
        part(index, pair, 0.0);
    } else {
        meet(index, pair, couple, m.axis.normal, m.time);
    }
}
