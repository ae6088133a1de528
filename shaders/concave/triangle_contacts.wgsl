// One invocation per facet. Sweeps its pair's convex shape against its triangle, and gives it the imprint.
#import common/counts
#import common/for_counted
#import common/landing
#import geometry/clip
#import concave/classes
#import concave/ghosts
#import concave/reach
#import contact/patch
#import contact/advancement
#import types/scratch

#column read_write triangle_contacts: TriangleContact
#buffer read_write claims: array<Claims>

// A cosine. A normal this close to its triangle's is that, but for rounding.
const SQUARE: f32 = 0.9999995;

fn item_count() -> u32 {
    return count(TRIANGLE_CONTACTS);
}

fn ball_patch(t: Convex, center: vec3f, normal: vec3f, is_real: bool) -> Patch {
    let height = largest(normal * corners_of_triangle(t));
    let p = center * frame_around(normal);
    return Patch(false, normal, height, Reduced(Points(p.xxxx, p.yyyy, p.zzzz - height), u32(is_real)));
}

// The same contact with the plane on the other core. Each point drops onto the plane, and keeps its gap.
fn turned_over(found: Patch) -> Patch {
    let points = found.reduced.points;
    let flat = Points(points.xs, points.ys, vec4(0.0));
    let turned = transformed(flat, transpose(frame_around(-found.normal)) * frame_around(found.normal), vec3(0.0));
    let height = -found.height - points.zs.x;
    return Patch(false, -found.normal, height, Reduced(Points(turned.xs, turned.ys, points.zs), found.reduced.count));
}

// Whether a segment goes through a triangle, from the side that `front` faces.
fn pierces(t: Convex, front: vec3f, tail: vec3f, head: vec3f) -> bool {
    let corners = corners_of_triangle(t);
    let heights = vec2(dot(tail - t.position, front), dot(head - t.position, front));
    let crossing = mix(tail, head, saturate(heights.x / max(heights.x - heights.y, TINY)));
    let edges = edges_of_triangle(corners);
    let sides = mat3x3(cross(edges[0], crossing - corners[0]), cross(edges[1], crossing - corners[1]), cross(edges[2], crossing - corners[2]));
    return heights.y < 0.0 && all(t.axes[2] * sides >= vec3(0.0));
}

// The way from `heart` to `tip` as far as the first edge of the triangle past which the surface ends or falls away.
fn cut_at_brinks(t: Convex, front: vec3f, wings: mat3x3f, has_wing: vec3<bool>, heart: vec3f, tip: vec3f) -> vec3f {
    let corners = corners_of_triangle(t);
    let edges = edges_of_triangle(corners);
    let outward = mat3x3(cross(edges[0], t.axes[2]), cross(edges[1], t.axes[2]), cross(edges[2], t.axes[2]));
    let room = vec3(dot(corners[0] - heart, outward[0]), dot(corners[1] - heart, outward[1]), dot(corners[2] - heart, outward[2]));
    let travel = (tip - heart) * outward;
    let wing_lengths = vec3(length(wings[0]), length(wings[1]), length(wings[2]));
    let is_brink = !has_wing | (front * wings < -LEAN * wing_lengths);
    let parts = select(vec3(1.0), room / max(travel, vec3(TINY)), is_brink & (travel > vec3(0.0)));
    return mix(heart, tip, saturate(-largest(-parts)));
}

// A rod that is driven through the ground at a slant has its tip under a triangle that it does not touch, and no face
// over the one that it does. So the triangle that lies between its heart and its tip takes the tip as its deepest point.
fn with_buried_tip(found: Patch, t: Convex, front: vec3f, wings: mat3x3f, has_wing: vec3<bool>, b: PairShape) -> Patch {
    let lowest = support(b.convex, -front);
    if !pierces(t, front, heart_of(b), lowest - front * b.shape.radius) {
        return found;
    }
    let tip = cut_at_brinks(t, front, wings, has_wing, heart_of(b), lowest);
    if found.reduced.count == 0u {
        return ball_patch(t, tip, front, true);
    }
    let p = tip * frame_around(found.normal) - vec3(0.0, 0.0, found.height);
    let old = found.reduced.points;
    var deeper = found;
    if p.z < old.zs.x - min(0.1 * tick.slop, 0.5 * b.shape.inner_radius) {
        let points = Points(vec4(p.x, old.xs.xyz), vec4(p.y, old.ys.xyz), vec4(p.z, old.zs.xyz));
        deeper.reduced = Reduced(points, min(found.reduced.count + 1u, 4u));
    }
    return deeper;
}

fn find_imprint(c: LocalPair, l: ConcaveShape, place: u32, corners: mat3x3f, m: Meeting) -> ContactPatch {
    let t = a_at(c, m.time);
    let b = b_at(c, m.time);
    let front = side_toward(l, c.a.convex, heart_of(c.b)) * t.axes[2];
    let wings = triangle_wings(l, place);
    let scaled = mat3x3(l.axes[0] * l.scale.x, l.axes[1] * l.scale.y, l.axes[2] * l.scale.z);
    let spans = rotation_matrix(rotation_by(m.time * c.a.turn)) * scaled * (wings.points - corners);

    // A ghost is pushed out along the triangle's normal instead, where it is over the triangle.
    let is_square = dot(m.axis.normal, front) > SQUARE;
    // The shortest way out for a lopsided shape can be through the back, though its heart is in front.
    let is_backward = dot(m.axis.normal, front) < -SQUARE;
    let is_real = is_square || (!is_backward && !is_ghost(t, front, spans, wings.exist, b, m.axis, c.travel, c.b.shape.inner_radius));
    let normal = select(front, m.axis.normal, is_real && !is_square);
    var found = ball_patch(t, b.position, normal, is_real);
    if b.kind != SHAPE_SPHERE {
        found = clipped_patch(t, b, normal, is_real, tick.margin + lookahead(c, normal), negligible(c));
    }
    if found.flipped {
        found = turned_over(found);
    }
    // What barely touches a corner from the side may reach far under its plane, and must not be thrown out.
    let is_aside = m.axis.separation > -min(2.0 * tick.slop, 0.5 * c.b.shape.inner_radius);
    if !is_real && is_aside && found.reduced.points.zs.x - b.radius < -tick.margin {
        found.reduced.count = 0u;
    }
    if !is_real && m.gap < 0.0 {
        found = with_buried_tip(found, t, front, spans, wings.exist, c.b);
    }
    return contact_patch_of(c, found, m.time);
}

fn run(rank: u32) {
    let item = facet_at(rank);
    let pair = kept_pairs_at(triangle_contacts_pair(item));
    let place = triangle_contacts_triangle(item);
    var c = local_pair_of(pair);
    let l = concave_in(c);
    let corners = triangle_corners(l, place).points;
    c.a.convex = triangle_core(l, corners);
    let m = sweep_pair(c, pair);
    if m.misses || has(pair.link, PAIR_SENSOR) {
        set_triangle_contacts_imprint(item, ContactPatch(vec3(0.0, 1.0, 0.0), 0.0, vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec3(0.0), u32(!m.misses && is_inside(m, pair))));
        return;
    }

    var imprint = find_imprint(c, l, place, corners, m);
    let numbers = triangle_numbers(l, place);
    var material = material_of(c.a.shape);
    if l.materials + numbers.y < l.nodes {
        material = geometry_pool_at(l.materials + numbers.y).vector;
    }
    imprint.material = mixed_material(material, material_of(c.b.shape));
    imprint.count *= u32(!is_let_through(c, imprint, manifold_of(pair.link) != NO_MANIFOLD));
    set_triangle_contacts_imprint(item, imprint);

    let is_coming = imprint.count > 0u && is_landing(imprint.normal, c.travel);
    let upright = dot(imprint.normal, c.a.convex.axes[2]);
    let is_on_face = abs(upright) > NEARLY_OF_THE_FACE;
    if imprint.count > 0u && is_on_face && is_landing_or_sunk(imprint.normal, c.travel, imprint.gaps.x) {
        let face = sign(upright) * c.a.convex.axes[2];
        let height = dot(c.b.origin - c.a.convex.position, face);
        atomicMax(&claims[c.b.shape.body].landing, landing_plane(face, height, imprint.gaps.x, c.travel));
    }
    var is_at_border = false;
    if is_coming && !is_on_face {
        is_at_border = !all(triangle_wings(l, place).exist);
    }
    set_triangle_contacts_triangle(item, numbers.x | select(0u, TRIANGLE_AT_BORDER, is_at_border));
}
