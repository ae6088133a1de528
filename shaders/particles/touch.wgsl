// Finds the walls that each particle may meet in this substep, and counts it in the sensors that are watched.
#import geometry/concave
#import particles/distance
#import common/for_each
#import particles/splash
#import particles/state
#import particles/contact_planes

#column read nodes: Node
#column read shapes: Shape
#uniform watched: array<vec4u, (STATUS_WORDS - STATUS_SENSORS) / 4u>
#buffer read_write status: array<atomic<u32>, STATUS_WORDS>
#texture write contact_planes: ContactPlane

// A column or a lane for each wall that is kept. Those that would be reached first are.
struct Nearest {
    // The normal, and the particle's height.
    planes: mat3x4f,
    gaps: vec3f,
    shapes: vec3u,
    frictions: vec3f,
}

struct Seeker {
    position: vec3f,
    velocity: vec3f,
    reach: f32,
}

// A kernel that writes the status cannot have it as a uniform too.
fn item_count() -> u32 {
    return atomicLoad(&status[STATUS_COUNT]);
}

// Whether the nearest point of `b` lies behind the plane of `a`, as that of an inner edge or a seam does.
fn hides(a: vec4f, b: vec4f) -> bool {
    return a.w <= b.w && a.w - b.w * dot(a.xyz, b.xyz) < 0.02 * radius();
}

fn offered(before: Nearest, s: Seeker, slot: u32, axis: Axis, friction: f32) -> Nearest {
    let shape = shapes_at(slot);
    let theirs = velocity_at(shape.body, s.position);
    let plane = vec4(axis.normal, axis.separation);
    let is_let_through = is_wrong_way(shape, rotate(conjugate(bodies_rotation(shape.body)), axis.normal)) || (shape.one_way != 0u && plane.w < 0.0);
    var is_wanted = plane.w < s.reach + max(dot(theirs, axis.normal), 0.0) * tick.substep && !is_let_through;
    let moves = is_awake(bodies_flags(shape.body));

    var n = before;
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let is_kept = n.gaps[i] < FAR;
        let body = shapes_at(select(slot, n.shapes[i], is_kept)).body;
        let are_one = is_kept && (body == shape.body || !(moves || is_awake(bodies_flags(body))));
        if are_one && hides(n.planes[i], plane) {
            is_wanted = false;
        } else if are_one && is_wanted && hides(plane, n.planes[i]) {
            n.gaps = select(n.gaps, vec3(FAR), lane_mask(i).xyz);
        }
    }
    let gap = plane.w + min(dot(s.velocity - theirs, axis.normal), 0.0) * tick.substep;
    let worst = u32(dot(pick_least(vec4(-n.gaps, FAR)).xyz, vec3(0.0, 1.0, 2.0)));
    if is_wanted && gap < n.gaps[worst] {
        let is_worst = lane_mask(worst).xyz;
        n.planes[0] = select(n.planes[0], plane, is_worst.x);
        n.planes[1] = select(n.planes[1], plane, is_worst.y);
        n.planes[2] = select(n.planes[2], plane, is_worst.z);
        n.gaps = select(n.gaps, vec3(gap), is_worst);
        n.shapes = select(n.shapes, vec3(slot), is_worst);
        n.frictions = select(n.frictions, vec3(sqrt(friction * set_params.friction)), is_worst);
    }
    return n;
}

fn with_level(before: Nearest, s: Seeker, slot: u32, l: ConcaveShape) -> Nearest {
    var nearest = before;
    var trail = begin_traversal(l, vec3(0.0), s.reach + length(velocity_at(shapes_at(slot).body, s.position)) * tick.substep);
    for (var first = next_leaf(l, &trail, 1.0); first != NONE; first = next_leaf(l, &trail, 1.0)) {
        for (var place = first; place < first + LEAF_TRIANGLES; place++) {
            let corners = triangle_corners(l, place);
            let t = triangle_core(l, corners.points);
            let side = side_toward(l, t, vec3(0.0));
            let material = l.materials + triangle_ids(l, place).material;
            var friction = shapes_at(slot).friction;
            if material < l.nodes {
                friction = geometry_pool_at(material).vector.x;
            }
            if corners.exist.x && side != 0.0 {
                nearest = offered(nearest, s, slot, triangle_axis(t, side * t.axes[2]), friction);
            }
        }
    }
    return nearest;
}

fn count_inside(sensor: u32) {
    for (var i = 0u; i < set_params.sensors; i++) {
        if watched[i / 4u][i % 4u] == sensor {
            atomicAdd(&status[STATUS_SENSORS + i], 1u);
        }
    }
}

fn with_shape(nearest: Nearest, s: Seeker, slot: u32) -> Nearest {
    let shape = shapes_at(slot);
    let carrier = carrier_of(shape.body);
    if !has(shape.category, set_params.mask) || !has(shape.mask, set_params.category) {
        return nearest;
    }
    if CONCAVE && shape.kind == SHAPE_CONCAVE {
        return with_level(nearest, s, slot, concave_of(shape, carrier.origin - s.position, carrier.rotation));
    }
    let axis = convex_axis(convex(shape, carrier.origin - s.position, carrier.rotation), radius());
    if !has(shape.flags, SHAPE_SENSOR) {
        return offered(nearest, s, slot, axis, shape.friction);
    }
    if axis.separation <= 0.0 {
        count_inside(slot);
    }
    return nearest;
}

fn run(slot: u32) {
    let pace = particle_velocities_at(slot);
    let s = Seeker(start_of(slot), pace.velocity, reach_of(pace.velocity));
    let center = vec3f(set_params.cell) * tick.cell_size + s.position;
    let bounds = widen(Bounds(center, center), s.reach + 2.4e-7 * abs(center));
    var nearest = Nearest(mat3x4f(), vec3(FAR), vec3(0u), vec3(0.0));

    // The order of the tree must decide nothing, so shapes are taken in the order of their slots, four at a time.
    var next = 0u;
    loop {
        var found = vec4(NONE);
        var leaf = 0u;
        var level = tick.tree_height;
        loop {
            let node = nodes_at(node_slot(level, leaf >> (2u * level)));
            let hit = overlaps(bounds, Bounds(node.lower, node.upper)) & may_contain_world(node, world_range_of(set_params.world)) & (leaf < tick.leaf_count);
            let shape = select(NONE, node.shape, hit && node.shape >= next);
            found = min(found, max(vec4(shape), vec4(0u, found.xyz)));
            advance_traversal(&leaf, &level, hit, tick.tree_height);
            if leaf >= tick.leaf_count {
                break;
            }
        }
        next = found.w + 1u;
        loop {
            if found.x != NONE {
                nearest = with_shape(nearest, s, found.x);
            }
            found = vec4(found.yzw, NONE);
            if found.x == NONE {
                break;
            }
        }
        if next == 0u {
            break;
        }
    }

    // Those that cannot give way come last, so that nothing is pushed into one.
    let owners = vec3(shapes_at(nearest.shapes.x).body, shapes_at(nearest.shapes.y).body, shapes_at(nearest.shapes.z).body);
    let moves = vec3(is_awake(bodies_flags(owners.x)), is_awake(bodies_flags(owners.y)), is_awake(bodies_flags(owners.z)));
    let turns = vec3(0u, 1u, 2u) + CONTACT_PLANES * select(vec3(2u), vec3u(!moves), nearest.gaps < vec3(FAR));
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        var wall = ContactPlane(0u, -FAR, NONE, 0.0);
        if nearest.gaps[i] < FAR {
            wall = ContactPlane(packed(nearest.planes[i].xyz), 0.0, select(NONE, owners[i], moves[i]), nearest.frictions[i]);
            // One that starts inside a shape leaves at a walk.
            wall.offset = dot(normal_of(wall), s.position) - max(nearest.planes[i].w, radius() - tick.push_speed * set_params.step);
        }
        set_contact_planes(CONTACT_PLANES * slot + dot(vec3u(turns < vec3(turns[i])), vec3(1u)), wall);
    }
    for (var i = 0u; i < CONTACT_PLANES && any(nearest.gaps < vec3(FAR)); i++) {
        if nearest.gaps[i] < set_params.spacing {
            lean_on(owners[i], s.position, abs(pace.mass));
        }
    }
}
