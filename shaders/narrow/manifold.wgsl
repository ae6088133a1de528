// One invocation per pair of the queue `launch.index`. Stores the patch that the kernel's `find_patch` gives.
#import common/counts
#import common/for_counted
#import narrow/renew

var<storage> queues: array<u32>;
var<storage> axes: array<Approach>;
var<storage, read_write> manifolds: array<Manifold>;

fn item_count() -> u32 {
    return count(launch.index);
}

fn run(item: u32) {
    let index = queues[queue_slot(launch.index, item)];
    let pair = kept_pairs[index];
    let axis = axes[index].normal;
    let time = axes[index].time;
    var c = couple_of(pair);
    var found = find_patch(a_at(c, time), b_at(c, time), axis, tick.margin + lookahead(c, axis), negligible(c));
    if found.flipped {
        // Now it is the first shape that travels, so all is seen from where the second has got to.
        let shift = time * c.travel * frame_around(found.normal);
        found.reduced.points.xs -= shift.x;
        found.reduced.points.ys -= shift.y;
        found.height -= shift.z;
        c = Couple(c.b, c.a, -c.travel);
    }
    var imprint = imprint_of(c, found, time);
    imprint.material = mixed_material(material_of(c.a.shape), material_of(c.b.shape));

    let slot = manifold_of(pair.link);
    let old = manifolds[slot];
    if imprint.count == 0u || is_let_through(c, imprint, has(old.flags, MANIFOLD_POINTS)) {
        manifolds[slot].next = NO_MANIFOLD;
        part(index, pair, 0.0);
        return;
    }
    var m = renewed(old, c, imprint);
    m.flags |= select(0u, MANIFOLD_FLIPPED, found.flipped);
    manifolds[slot] = m;
    kept_pairs[index].slack = slack_of(c, imprint);
}
