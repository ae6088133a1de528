// One invocation per particle, once in each substep. Finds the shapes within the particle's reach, and keeps a contact
// plane for each of the three that the particle would meet first.
//
// Reads the particle's working state, the broad phase's tree, and the shapes and bodies that it finds. Writes the
// particle's contact planes, and adds it to the load of each body that it may push (see `particles/coupling`). In the
// last substep it also counts the particle in each of the `watched` sensors that holds it.
#import common/for_each
#import geometry/concave
#import particles/contact_planes
#import particles/coupling
#import particles/distance
#import particles/state

#column read nodes: Node
#column read shapes: Shape
// These are the slots of the sensors that count this set's particles, four to a vector.
#uniform watched: array<vec4u, (STATUS_WORDS - STATUS_SENSORS) / 4u>
#buffer read_write status: array<atomic<u32>, STATUS_WORDS>
#texture write contact_planes: ContactPlane

// A point counts as behind a plane unless it is more than this fraction of the particle's radius in front of it.
const HIDING_TOLERANCE: f32 = 0.02;
// The tree's boxes are in world space, so the search is widened by this fraction of its position, which is about two
// ulps.
const ROUNDING_MARGIN: f32 = 2.4e-7;

// The planes with the least `gaps` so far. Each has one column or one component of every field.
struct KeptPlanes {
    // The normal is in xyz, and the particle's height over the plane is in w.
    planes: mat3x4f,
    // The height that would be left after a substep of approach, or FAR for an unused entry.
    gaps: vec3f,
    shapes: vec3u,
    frictions: vec3f,
}

// The particle that is searching, as the substep begins.
struct Probe {
    position: vec3f,
    velocity: vec3f,
    reach: f32,
}

// Other kernels call `population`, which reads the status as a uniform. This one writes that buffer, and so cannot.
fn item_count() -> u32 {
    return atomicLoad(&status[STATUS_COUNT]);
}

// Whether plane `b` is redundant beside the nearer plane `a`, because the point of `b` that is nearest to the particle
// lies behind `a`. An inner edge of a mesh is hidden in this way, and so is a seam between two tiles.
fn hides(a: vec4f, b: vec4f) -> bool {
    return a.w <= b.w && a.w - b.w * dot(a.xyz, b.xyz) < HIDING_TOLERANCE * particle_radius();
}

// Adds a plane of the shape in `slot` to those that are kept, if it is within reach, is not hidden, and has a smaller
// gap than the worst entry, which it then replaces. Any kept plane that it hides is dropped.
fn consider_plane(before: KeptPlanes, probe: Probe, slot: u32, axis: Axis, friction: f32) -> KeptPlanes {
    let shape = shapes_at(slot);
    let shape_velocity = body_velocity_at(shape.body, probe.position);
    let plane = vec4(axis.normal, axis.separation);
    let local_normal = rotate(conjugate(bodies_rotation(shape.body)), axis.normal);
    // A one-way shape lets a particle through from its open side, and also once the particle is inside.
    let passes_through = is_wrong_way(shape, local_normal) || (shape.one_way != 0u && plane.w < 0.0);
    let reach = probe.reach + max(dot(shape_velocity, axis.normal), 0.0) * tick.substep;
    var is_wanted = plane.w < reach && !passes_through;
    let is_moving = is_awake(bodies_flags(shape.body));

    var kept = before;
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let is_used = kept.gaps[i] < FAR;
        let other_body = shapes_at(select(slot, kept.shapes[i], is_used)).body;
        // One plane can hide another only if the two cannot move relative to each other.
        let are_rigid = is_used && (other_body == shape.body || !(is_moving || is_awake(bodies_flags(other_body))));
        if are_rigid && hides(kept.planes[i], plane) {
            is_wanted = false;
        } else if are_rigid && is_wanted && hides(plane, kept.planes[i]) {
            kept.gaps = select(kept.gaps, vec3(FAR), component_mask(i).xyz);
        }
    }

    let gap = plane.w + min(dot(probe.velocity - shape_velocity, axis.normal), 0.0) * tick.substep;
    // The dot product turns the mask of the greatest gap into an index.
    let worst = u32(dot(pick_least(vec4(-kept.gaps, FAR)).xyz, vec3(0.0, 1.0, 2.0)));
    if is_wanted && gap < kept.gaps[worst] {
        let is_worst = component_mask(worst).xyz;
        kept.planes[0] = select(kept.planes[0], plane, is_worst.x);
        kept.planes[1] = select(kept.planes[1], plane, is_worst.y);
        kept.planes[2] = select(kept.planes[2], plane, is_worst.z);
        kept.gaps = select(kept.gaps, vec3(gap), is_worst);
        kept.shapes = select(kept.shapes, vec3(slot), is_worst);
        kept.frictions = select(kept.frictions, vec3(sqrt(friction * set_params.friction)), is_worst);
    }
    return kept;
}

// Considers a plane for each triangle within reach. `concave` is posed relative to the particle.
fn consider_concave(before: KeptPlanes, probe: Probe, slot: u32, concave: ConcaveShape) -> KeptPlanes {
    var kept = before;
    let reach = probe.reach + length(body_velocity_at(shapes_at(slot).body, probe.position)) * tick.substep;
    // This is a ray of no length, grown by `reach`. The 1.0 below only multiplies its zero direction.
    var walk = begin_traversal(concave, vec3(0.0), reach);
    for (var first = next_leaf(concave, &walk, 1.0); first != NONE; first = next_leaf(concave, &walk, 1.0)) {
        for (var index = first; index < first + LEAF_TRIANGLES; index++) {
            let corners = triangle_corners(concave, index);
            let triangle = triangle_core(concave, corners.points);
            let side = side_toward(concave, triangle, vec3(0.0));
            // The materials lie just before the nodes in `geometry_pool`, so an index past them means that the triangle
            // has no material. It then takes the shape's friction.
            let material = concave.materials + triangle_ids(concave, index).material;
            var friction = shapes_at(slot).friction;
            if material < concave.nodes {
                friction = geometry_pool_at(material).vector.x;
            }
            if corners.exist.x && side != 0.0 {
                kept = consider_plane(kept, probe, slot, triangle_axis(triangle, side * triangle.axes[2]), friction);
            }
        }
    }
    return kept;
}

fn count_in_sensor(sensor: u32) {
    for (var i = 0u; i < set_params.sensors; i++) {
        if watched[i / 4u][i % 4u] == sensor {
            atomicAdd(&status[STATUS_SENSORS + i], 1u);
        }
    }
}

fn consider_shape(kept: KeptPlanes, probe: Probe, slot: u32) -> KeptPlanes {
    let shape = shapes_at(slot);
    let pose = body_pose(shape.body);
    if !has(shape.category, set_params.mask) || !has(shape.mask, set_params.category) {
        return kept;
    }
    let body_origin = pose.origin - probe.position;
    if CONCAVE && shape.kind == SHAPE_CONCAVE {
        return consider_concave(kept, probe, slot, concave_of(shape, body_origin, pose.rotation));
    }
    let axis = convex_axis(convex(shape, body_origin, pose.rotation), particle_radius());
    if !has(shape.flags, SHAPE_SENSOR) {
        return consider_plane(kept, probe, slot, axis, shape.friction);
    }
    if axis.separation <= 0.0 {
        count_in_sensor(slot);
    }
    return kept;
}

// Walks the tree for the shapes whose boxes overlap `bounds`. Returns the four lowest of their slots from `first_slot`
// on, in order, with NONE for any that is missing.
fn next_four_shapes(bounds: Bounds, first_slot: u32) -> vec4u {
    var found = vec4(NONE);
    var leaf = 0u;
    var height = tick.tree_height;
    loop {
        let node = nodes_at(node_slot(height, node_index(height, leaf)));
        let is_hit = overlaps(bounds, Bounds(node.lower, node.upper))
            & may_contain_world(node, world_range_of(set_params.world))
            & (leaf < tick.leaf_count);
        let shape = select(NONE, node.shape, is_hit && node.shape >= first_slot);
        // This inserts the shape into the sorted four without a branch.
        found = min(found, max(vec4(shape), vec4(0u, found.xyz)));
        advance_traversal(&leaf, &height, is_hit, tick.tree_height);
        if leaf >= tick.leaf_count {
            break;
        }
    }
    return found;
}

// Which planes are kept can depend on the order in which they come, and no result may depend on the order of the tree.
// So the shapes are considered in the order of their slots, and each walk of the tree finds the next four.
fn find_planes(probe: Probe) -> KeptPlanes {
    let center = vec3f(set_params.cell) * tick.cell_size + probe.position;
    let bounds = widen(Bounds(center, center), probe.reach + ROUNDING_MARGIN * abs(center));
    var kept = KeptPlanes(mat3x4f(), vec3(FAR), vec3(0u), vec3(0.0));
    var first_slot = 0u;
    loop {
        var found = next_four_shapes(bounds, first_slot);
        // If the walk found fewer than four, NONE wraps round to zero, which ends the search.
        first_slot = found.w + 1u;
        loop {
            if found.x != NONE {
                kept = consider_shape(kept, probe, found.x);
            }
            found = vec4(found.yzw, NONE);
            if found.x == NONE {
                break;
            }
        }
        if first_slot == 0u {
            break;
        }
    }
    return kept;
}

fn run(slot: u32) {
    let motion = particle_velocities_at(slot);
    let probe = Probe(substep_start_position(slot), motion.velocity, search_reach(motion.velocity));
    var kept = find_planes(probe);

    // `particles/step` applies the planes in order. Those of awake bodies are stored first, and those of static or
    // sleeping bodies after them, so that a moving body cannot leave a particle pushed into a still one. The unused
    // entries come last. No two sort keys are equal, so an entry's place is the number of lower keys.
    let owners = vec3(shapes_at(kept.shapes.x).body, shapes_at(kept.shapes.y).body, shapes_at(kept.shapes.z).body);
    let is_moving = vec3(
        is_awake(bodies_flags(owners.x)),
        is_awake(bodies_flags(owners.y)),
        is_awake(bodies_flags(owners.z)),
    );
    let is_used = kept.gaps < vec3(FAR);
    let sort_keys = vec3(0u, 1u, 2u) + CONTACT_PLANES * select(vec3(2u), vec3u(!is_moving), is_used);
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        var plane = ContactPlane(0u, -FAR, NONE, 0.0);
        if kept.gaps[i] < FAR {
            let body = select(NONE, owners[i], is_moving[i]);
            plane = ContactPlane(pack_plane_normal(kept.planes[i].xyz), 0.0, body, kept.frictions[i]);
            // The plane is lowered for a particle that starts inside the shape, which then leaves at the push-out
            // speed.
            let height = max(kept.planes[i].w, particle_radius() - tick.push_speed * set_params.step);
            plane.offset = dot(plane_normal(plane), probe.position) - height;
        }
        let lower_keys = dot(vec3u(sort_keys < vec3(sort_keys[i])), vec3(1u));
        set_contact_planes(CONTACT_PLANES * slot + lower_keys, plane);
    }
    // The particle may push each body that it will come within one spacing of. The sign of its mass is a flag, as
    // `particles/state` explains.
    for (var i = 0u; i < CONTACT_PLANES && any(is_used); i++) {
        if kept.gaps[i] < set_params.spacing {
            couple_to_body(owners[i], probe.position, abs(motion.mass));
        }
    }
}
