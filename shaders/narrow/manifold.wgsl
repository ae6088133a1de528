// One invocation per pair of the queue `launch.index`. It builds the pair's manifold.
//
// It reads the pair's axis from `axes`, its shapes and bodies, and its old manifold. It writes the manifold, the pair's
// slack, and the landing plane in `claims` of a body that lands on an obstacle. The importing kernel supplies the
// points:
//
//     fn find_patch(a: Convex, b: Convex, axis: vec3f, margin: f32, tolerance: f32) -> PlanePatch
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

// Whether the old manifold bore a load along about this normal. Such a contact cannot be a ghost (see `narrow/seams`).
fn bore_load(slot: u32, local: LocalPair, normal: vec3f) -> bool {
    let is_swapped = manifolds_body_a(slot) != local.a.shape.body;
    let old_normal = rotate(select(local.a.rotation, local.b.rotation, is_swapped), manifolds_normal(slot));
    let is_alike = dot(old_normal, select(normal, -normal, is_swapped)) > SAME_CONTACT_COSINE;
    return has(manifolds_flags(slot), MANIFOLD_POINTS) && is_alike && sum4(manifolds_normal_impulses(slot)) > 0.0;
}

// If the dynamic body lands on a face of the obstacle, this records the face's plane with it: see `common/landing`.
fn record_landing(local: LocalPair, contact_patch: ContactPatch) {
    var obstacle_first = local;
    if local.a.is_dynamic {
        obstacle_first = swapped_pair(local);
    }
    let obstacle = obstacle_first.a;
    let mover = obstacle_first.b;
    let normal = select(contact_patch.normal, -contact_patch.normal, local.a.is_dynamic);
    let face = nearest_face_normal(obstacle.convex, normal);
    if dot(face, normal) > NEARLY_OF_THE_FACE {
        let height = dot(mover.origin - support(obstacle.convex, face), face) - obstacle.shape.radius;
        let plane = landing_plane(face, height, contact_patch.gaps.x, obstacle_first.travel);
        atomicMax(&claims[mover.shape.body].landing, plane);
    }
}

// Leaves the pair without a contact in this tick, and has the narrow phase look at it again in the next.
fn discard_contact(index: u32, pair: Pair) {
    set_manifolds_next(manifold_of(pair.link), NO_MANIFOLD);
    mark_separated(index, pair, 0.0);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(launch.index, item));
    let pair = kept_pairs_at(index);
    let slot = manifold_of(pair.link);
    var local = local_pair_of(pair);
    let approach = axes_at(index);
    var seam = real_contact(approach);
    if has_obstacle(local) && !bore_load(slot, local, approach.normal) {
        seam = test_seam(local, core_a_at(local, approach.time), core_b_at(local, approach.time), approach);
    }
    if seam.is_ghost {
        discard_contact(index, pair);
        return;
    }

    let axis = seam.approach.normal;
    let time = seam.approach.time;
    let margin = tick.margin + speculative_distance(local, axis);
    var found = find_patch(core_a_at(local, time), core_b_at(local, time), axis, margin, tolerance_of(local));
    if found.is_flipped {
        // The plane has to be a's, so the shapes trade places. The new a does not translate, so its travel up to `time`
        // is taken off the patch.
        let traveled = time * local.travel * frame_around(found.normal);
        found.reduced.points.xs -= traveled.x;
        found.reduced.points.ys -= traveled.y;
        found.height -= traveled.z;
        local = swapped_pair(local);
    }
    var contact_patch = contact_patch_of(local, found, time);
    let mix_rules = vec2(local.a.shape.mix_rules, local.b.shape.mix_rules);
    contact_patch.material = mixed_material(material_of(local.a.shape), material_of(local.b.shape), mix_rules);

    let old = manifolds_at(slot);
    if contact_patch.count == 0u || passes_one_way(local, contact_patch, has(old.flags, MANIFOLD_POINTS)) {
        discard_contact(index, pair);
        return;
    }
    if has_obstacle(local) && is_landing_or_sunk(contact_patch.normal, local.travel, contact_patch.gaps.x) {
        record_landing(local, contact_patch);
    }
    var manifold = build_manifold(old, local, contact_patch);
    manifold.flags |= select(0u, MANIFOLD_FLIPPED, found.is_flipped);
    set_manifolds(slot, manifold);
    set_kept_pairs_slack(index, select(slack_of(local, contact_patch), 0.0, seam.needs_retest));
}
