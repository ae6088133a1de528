// One invocation per pair of the queue `launch.index`. Stores the patch that the kernel's `find_patch` gives.
#import common/counts
#import common/for_counted
#import common/landing
#import contact/manifold
#import narrow/seams
#import types/scratch

#column read queues: u32
#column read axes: Approach
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return count(launch.index);
}

// Whether the old manifold bore a load along about this normal. Such a contact is no ghost.
fn bore_load(slot: u32, c: LocalPair, normal: vec3f) -> bool {
    let is_swapped = manifolds_body_a(slot) != c.a.shape.body;
    let old_normal = rotate(select(c.a.rotation, c.b.rotation, is_swapped), manifolds_normal(slot));
    let is_alike = dot(old_normal, select(normal, -normal, is_swapped)) > SAME_CONTACT;
    return has(manifolds_flags(slot), MANIFOLD_POINTS) && is_alike && sum4(manifolds_normal_impulses(slot)) > 0.0;
}

// The couple's first shape is the one that cannot yield, and `normal` leads from it.
fn note_landing(c: LocalPair, normal: vec3f, gap: f32) {
    let face = face_near(c.a.convex, normal);
    if dot(face, normal) > NEARLY_OF_THE_FACE {
        let height = dot(c.b.origin - support(c.a.convex, face), face) - c.a.shape.radius;
        atomicMax(&claims[c.b.shape.body].landing, landing_plane(face, height, gap, c.travel));
    }
}

fn give_up(index: u32, pair: Pair) {
    set_manifolds_next(manifold_of(pair.link), NO_MANIFOLD);
    part(index, pair, 0.0);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(launch.index, item));
    let pair = kept_pairs_at(index);
    let slot = manifold_of(pair.link);
    var c = local_pair_of(pair);
    let approach = axes_at(index);
    var ruling = Ruling(approach, false, false);
    if c.a.is_dynamic != c.b.is_dynamic && !bore_load(slot, c, approach.normal) {
        ruling = across_seam(c, a_at(c, approach.time), b_at(c, approach.time), approach);
    }
    if ruling.is_ghost {
        give_up(index, pair);
        return;
    }

    let axis = ruling.approach.normal;
    let time = ruling.approach.time;
    var found = find_patch(a_at(c, time), b_at(c, time), axis, tick.margin + lookahead(c, axis), negligible(c));
    if found.flipped {
        // Now it is the first shape that travels, so all is seen from where the second has got to.
        let shift = time * c.travel * frame_around(found.normal);
        found.reduced.points.xs -= shift.x;
        found.reduced.points.ys -= shift.y;
        found.height -= shift.z;
        c = LocalPair(c.b, c.a, -c.travel);
    }
    var imprint = contact_patch_of(c, found, time);
    imprint.material = mixed_material(material_of(c.a.shape), material_of(c.b.shape));

    let old = manifolds_at(slot);
    if imprint.count == 0u || is_let_through(c, imprint, has(old.flags, MANIFOLD_POINTS)) {
        give_up(index, pair);
        return;
    }
    if c.a.is_dynamic != c.b.is_dynamic && is_landing_or_sunk(imprint.normal, c.travel, imprint.gaps.x) {
        var seen = c;
        if c.a.is_dynamic {
            seen = LocalPair(c.b, c.a, -c.travel);
        }
        note_landing(seen, select(imprint.normal, -imprint.normal, c.a.is_dynamic), imprint.gaps.x);
    }
    var m = renewed(old, c, imprint);
    m.flags |= select(0u, MANIFOLD_FLIPPED, found.flipped);
    set_manifolds(slot, m);
    set_kept_pairs_slack(index, select(slack_of(c, imprint), 0.0, ruling.is_doubtful));
}
