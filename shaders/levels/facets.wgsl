// One invocation per facet. Sweeps its pair's convex shape against its triangle, and gives it the imprint.
#import common/counts
#import common/for_counted
#import geometry/clip
#import levels/classes
#import levels/ghosts
#import levels/reach
#import narrow/imprint
#import narrow/sweep

var<storage, read_write> facets: array<Facet>;

// A cosine. A normal this close to its triangle's is that, but for rounding.
const SQUARE: f32 = 0.9999995;

fn item_count() -> u32 {
    return count(FACETS);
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

fn find_imprint(c: Couple, l: Level, place: u32, corners: mat3x3f, m: Meeting) -> Imprint {
    let t = a_at(c, m.time);
    let b = b_at(c, m.time);
    let front = side_toward(l, c.a.convex, heart_of(c.b)) * t.axes[2];
    let wings = triangle_wings(l, place);
    let scaled = mat3x3(l.axes[0] * l.scale.x, l.axes[1] * l.scale.y, l.axes[2] * l.scale.z);
    let spans = rotation_matrix(rotation_by(m.time * c.a.turn)) * scaled * (wings.points - corners);

    // A ghost is pushed out along the triangle's normal instead, where it is over the triangle.
    let is_square = dot(m.axis.normal, front) > SQUARE;
    let is_real = is_square || !is_ghost(t, front, spans, wings.exist, b, m.axis, c.travel, c.b.shape.inner_radius);
    let normal = select(front, m.axis.normal, is_real && !is_square);
    var found = ball_patch(t, b.position, normal, is_real);
    if b.kind != SHAPE_SPHERE {
        found = clipped_patch(t, b, normal, tick.margin + lookahead(c, normal), negligible(c));
    }
    if found.flipped {
        found = turned_over(found);
    }
    // What barely touches a corner from the side may reach far under its plane, and must not be thrown out.
    let is_aside = m.axis.separation > -min(2.0 * tick.slop, 0.5 * c.b.shape.inner_radius);
    if !is_real && is_aside && found.reduced.points.zs.x - b.radius < -tick.margin {
        found.reduced.count = 0u;
    }
    return imprint_of(c, found, m.time);
}

fn run(rank: u32) {
    let item = facet_at(rank);
    let pair = kept_pairs[facets[item].pair];
    let place = facets[item].triangle;
    var c = couple_of(pair);
    let l = level_in(c);
    let corners = triangle_corners(l, place).points;
    c.a.convex = triangle_core(l, corners);
    let m = sweep_pair(c, pair);
    if m.misses || has(pair.link, PAIR_SENSOR) {
        facets[item].imprint = Imprint(vec3(0.0, 1.0, 0.0), 0.0, vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec3(0.0), u32(!m.misses && is_inside(m, pair)));
        return;
    }

    var imprint = find_imprint(c, l, place, corners, m);
    let numbers = triangle_numbers(l, place);
    var material = material_of(c.a.shape);
    if l.materials + numbers.y < l.nodes {
        material = hulls_at(l.materials + numbers.y).vector;
    }
    imprint.material = mixed_material(material, material_of(c.b.shape));
    imprint.count *= u32(!is_let_through(c, imprint, manifold_of(pair.link) != NO_MANIFOLD));
    facets[item].imprint = imprint;
    facets[item].triangle = numbers.x;
}
