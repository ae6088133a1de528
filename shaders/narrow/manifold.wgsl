// One invocation per pair of the queue `launch.index`. Stores the patch that the kernel's `find_patch`
// gives as a plane fixed in one body and points fixed in the other. In that form it stays true while the
// bodies move a little, and one found further along the tick holds for its start too.
#import common/counts
#import common/for_each
#import geometry/outline
#import narrow/couple

var<storage> queues: array<u32>;
var<storage> axes: array<vec4f>;
var<storage, read_write> manifolds: array<Manifold>;

// A manifold is reused until its shapes have moved by this much of the thinner one's inner radius.
const REUSE: f32 = 0.02;
// Impulses carry over while the cosine between the old normal and the new is above this.
const SAME_CONTACT: f32 = 0.9;

struct Patch {
    // Whether the plane belongs to the pair's second shape.
    flipped: bool,
    // The plane, on its owner's core, facing the other shape.
    normal: vec3f,
    height: f32,
    // In the frame around the normal, with z counted from the plane to the other core.
    reduced: Reduced,
}

fn item_count() -> u32 {
    return count(launch.index);
}

fn transformed(points: Points, m: mat3x3f, offset: vec3f) -> Points {
    return Points(
        m[0].x * points.xs + m[1].x * points.ys + m[2].x * points.zs + offset.x,
        m[0].y * points.xs + m[1].y * points.ys + m[2].y * points.zs + offset.y,
        m[0].z * points.xs + m[1].z * points.ys + m[2].z * points.zs + offset.z,
    );
}

fn nearest_of(now: Points, unused: vec4f, x: f32, y: f32) -> vec4f {
    return pick_least(squared_distances(now, vec2(x, y)) + unused);
}

// Hands each old point's impulse to the nearest new point. Feature ids would flicker where edges
// coincide, as they do in every tidy stack, and would lose the load of a point that goes.
fn inherit(m: ptr<function, Manifold>, old: Manifold, a: Party, b: Party, found: Patch) {
    let swapped = old.body_a != a.shape.body;
    let side = select(1.0, -1.0, swapped);
    let old_normal = side * rotate(select(a.rotation, b.rotation, swapped), old.normal);
    if !has(old.flags, MANIFOLD_POINTS) || dot(old_normal, found.normal) < SAME_CONTACT {
        return;
    }
    let into_patch = transpose(frame_around(found.normal));
    let then = transformed(
        Points(old.xs, old.ys, old.zs),
        into_patch * rotation_matrix(select(b.rotation, a.rotation, swapped)),
        into_patch * select(b.origin, a.origin, swapped),
    );
    let now = found.reduced.points;
    let unused = select(vec4(FAR), vec4(0.0), used_points(found.reduced.count));
    let heirs = mat4x4(
        nearest_of(now, unused, then.xs.x, then.ys.x),
        nearest_of(now, unused, then.xs.y, then.ys.y),
        nearest_of(now, unused, then.xs.z, then.ys.z),
        nearest_of(now, unused, then.xs.w, then.ys.w),
    );
    (*m).normal_impulses = heirs * old.normal_impulses;
    (*m).friction_impulse = side * old.friction_impulse;
    (*m).twist_impulse = old.twist_impulse;
    (*m).rolling_impulse = side * old.rolling_impulse;
}

fn manifold_from(old: Manifold, a: Party, b: Party, found: Patch) -> Manifold {
    let into_b = rotation_matrix(conjugate(b.rotation));
    let points = transformed(found.reduced.points, into_b * frame_around(found.normal), into_b * (found.normal * found.height - b.origin));
    var m: Manifold;
    m.body_a = a.shape.body;
    m.body_b = b.shape.body;
    m.color = old.color;
    m.normal = rotate(conjugate(a.rotation), found.normal);
    m.height = found.height + a.shape.radius - dot(found.normal, a.origin);
    m.xs = points.xs;
    m.ys = points.ys;
    m.zs = points.zs;
    m.flags = found.reduced.count | select(0u, MANIFOLD_A_DYNAMIC, a.is_dynamic) | select(0u, MANIFOLD_B_DYNAMIC, b.is_dynamic);
    m.flags |= select(0u, MANIFOLD_FLIPPED, found.flipped) | select(0u, MANIFOLD_WATCHED, has(a.shape.flags | b.shape.flags, SHAPE_WATCHED));
    m.surface_velocity = rotate(compose(conjugate(a.rotation), b.rotation), b.shape.surface_velocity) - a.shape.surface_velocity;
    m.hit_speed = min(a.shape.hit_speed, b.shape.hit_speed);
    m.radius = b.shape.radius;
    m.friction = sqrt(a.shape.friction) * sqrt(b.shape.friction);
    m.restitution = max(a.shape.restitution, b.shape.restitution);
    m.rolling_resistance = max(a.shape.rolling_resistance, b.shape.rolling_resistance);
    inherit(&m, old, a, b, found);
    return m;
}

fn run(item: u32) {
    let index = queues[queue_slot(launch.index, item)];
    let pair = kept_pairs[index];
    let axis = axes[index];
    let couple = couple_at(pair, axis.w);
    let found = find_patch(couple.a.convex, couple.b.convex, axis.xyz, negligible(couple));
    if found.reduced.count == 0u {
        part(index, pair, 0.0);
        return;
    }

    var a = couple.a;
    var b = couple.b;
    if found.flipped {
        a = couple.b;
        b = couple.a;
    }
    let slot = manifold_of(pair.link);
    manifolds[slot] = manifold_from(manifolds[slot], a, b, found);
    let slack = min(0.5 * tick.margin, REUSE * min(a.shape.inner_radius, b.shape.inner_radius));
    kept_pairs[index].slack = select(slack, 0.0, axis.w > 0.0);
}
