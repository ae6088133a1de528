// One invocation per triangle contact. It reads the triangle and the pair's shapes, bodies and motions, and sweeps the
// convex shape against the triangle. It writes the contact patch and the triangle's number to `triangle_contacts`. If
// the body lands on the triangle, it also writes the triangle's plane to the body's `claims`.
#import common/counts
#import common/for_counted
#import common/landing
#import concave/classes
#import concave/triangle_patch
#import types/scratch

#column read_write triangle_contacts: TriangleContact
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return count(TRIANGLE_CONTACTS);
}

// Returns a patch that only says, by having one point or none, whether the shapes overlap.
fn overlap_patch(overlap: bool) -> ContactPatch {
    var contact_patch = ContactPatch();
    contact_patch.normal = vec3(0.0, 1.0, 0.0);
    contact_patch.count = select(0u, 1u, overlap);
    return contact_patch;
}

fn run(rank: u32) {
    let contact = triangle_contact_of_rank(rank);
    let pair = kept_pairs_at(triangle_contacts_pair(contact));
    let place = triangle_contacts_triangle(contact);
    var local = local_pair_of(pair);
    let concave = concave_in(local);
    let corners = triangle_corners(concave, place).points;
    local.a.convex = triangle_core(concave, corners);
    let swept = sweep_pair(local, pair);
    if swept.misses || has(pair.link, PAIR_SENSOR) {
        set_triangle_contacts_contact_patch(contact, overlap_patch(!swept.misses && is_inside_sensor(swept, pair)));
        return;
    }

    var contact_patch = triangle_patch(local, concave, place, corners, swept);
    let ids = triangle_ids(concave, place);
    var material = material_of(local.a.shape);
    let material_record = concave.materials + ids.material;
    if material_record < concave.nodes {
        material = material_of_triangle(local.a.shape, geometry_pool_at(material_record).vector);
    }
    let mix_rules = vec2(local.a.shape.mix_rules, local.b.shape.mix_rules);
    contact_patch.material = mixed_material(material, material_of(local.b.shape), mix_rules);
    let had_contact = manifold_of(pair.link) != NO_MANIFOLD;
    contact_patch.count = select(contact_patch.count, 0u, passes_one_way(local, contact_patch, had_contact));
    set_triangle_contacts_contact_patch(contact, contact_patch);

    // Tell `continuous/cull` of a landing on the face, or of one at a border: see `common/landing`.
    let has_points = contact_patch.count > 0u;
    let is_coming = has_points && is_landing(contact_patch.normal, local.travel);
    let alignment = dot(contact_patch.normal, local.a.convex.axes[2]);
    let is_on_face = abs(alignment) > NEARLY_OF_THE_FACE;
    if has_points && is_on_face && is_landing_or_sunk(contact_patch.normal, local.travel, contact_patch.gaps.x) {
        let face = sign(alignment) * local.a.convex.axes[2];
        let height = dot(local.b.origin - local.a.convex.position, face);
        atomicMax(&claims[local.b.shape.body].landing, landing_plane(face, height, contact_patch.gaps.x, local.travel));
    }
    var is_at_border = false;
    if is_coming && !is_on_face {
        is_at_border = !all(triangle_wings(concave, place).exist);
    }
    set_triangle_contacts_triangle(contact, ids.number | select(0u, TRIANGLE_AT_BORDER, is_at_border));
}
