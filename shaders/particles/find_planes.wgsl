// One invocation per particle that is awake, once in each substep. Finds the shapes within the particle's reach, and
// keeps a contact plane for each of the three that the particle would meet first.
//
// The search looks a little further than it has to. A particle skips the later searches of the tick until it has used
// that clearance up, unless something near it moves.
//
// Reads the particle's working state, the broad phase's tree, and the shapes and bodies that it finds. Writes the
// particle's contact planes and its clearance. In the last substep it also counts the particle in each of the `watched`
// sensors that holds it.
#import common/counts
#import common/due_items
#import particles/contact_planes
#import particles/distance
#import particles/nearby_shapes
#import particles/state

#uniform pool_plan: PoolPlan
// These are the slots of the sensors that count the sets' particles.
#buffer read watched: array<u32>
#buffer read_write statuses: array<SetStatus>
#column read_write notes: ParticleNotes
#texture write contact_planes: ContactPlane

// A point counts as behind a plane unless it is more than this fraction of the particle's radius in front of it.
const HIDING_TOLERANCE: f32 = 0.02;
// The search looks further by the travel that is left in the tick and the first of these spacings, up to the second.
const SPARE_REACH: f32 = 0.15;
const MOST_SPARE_REACH: f32 = 1.5;
// The plane of a shape that keeps still serves until the particle has travelled this many spacings.
const PLANE_TRAVEL: f32 = 0.3;
// Two planes pinch a particle if the cosine between their normals is under the first of these, and they are less than
// the second apart, in spacings.
const PINCHING_COSINE: f32 = -0.8;
const PINCHING_GAP: f32 = 0.97;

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
var<private> start: SubstepStart;
var<private> start_velocity: vec3f;
var<private> kept: KeptPlanes;
var<private> clearance: f32;

// Whether plane `b` is redundant beside the nearer plane `a`, because the point of `b` that is nearest to the particle
// lies behind `a`. An inner edge of a mesh is hidden in this way, and so is a seam between two tiles.
fn hides(a: vec4f, b: vec4f) -> bool {
    return a.w <= b.w && a.w - b.w * dot(a.xyz, b.xyz) < HIDING_TOLERANCE * particle_radius();
}

// Adds a plane of the shape in `slot` to those that are kept, if it is within reach, is not hidden, and has a smaller
// gap than the worst entry, which it then replaces. Any kept plane that it hides is dropped.
fn consider_plane(slot: u32, axis: Axis, friction: f32) {
    let shape = shapes_at(slot);
    let shape_velocity = body_velocity_at(shape.body, start.position);
    let plane = vec4(axis.normal, axis.separation);
    let reach = start.reach + max(dot(shape_velocity, axis.normal), 0.0) * tick.substep;
    var is_wanted = plane.w < reach && !lets_through(shape, axis);
    let is_moving = is_awake(bodies_flags(shape.body));
    let holds_within = select(plane.w, start.reach + PLANE_TRAVEL * own.spacing, plane.w < reach);
    let is_pushed_out = plane.w < particle_radius() - tick.push_speed * own.step;
    clearance = select(min(clearance, holds_within), 0.0, is_moving || is_pushed_out);

    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let is_used = kept.gaps[i] < FAR;
        let other_body = shapes_body(select(slot, kept.shapes[i], is_used));
        // One plane can hide another only if the two cannot move relative to each other.
        let are_rigid = is_used && (other_body == shape.body || !(is_moving || is_awake(bodies_flags(other_body))));
        if are_rigid && hides(kept.planes[i], plane) {
            is_wanted = false;
        } else if are_rigid && is_wanted && hides(plane, kept.planes[i]) {
            kept.gaps = select(kept.gaps, vec3(FAR), component_mask(i).xyz);
        }
    }

    let gap = plane.w + min(dot(start_velocity - shape_velocity, axis.normal), 0.0) * tick.substep;
    // The dot product turns the mask of the greatest gap into an index.
    let worst = u32(dot(pick_least(vec4(-kept.gaps, FAR)).xyz, vec3(0.0, 1.0, 2.0)));
    if is_wanted && gap < kept.gaps[worst] {
        let is_worst = component_mask(worst).xyz;
        kept.planes[0] = select(kept.planes[0], plane, is_worst.x);
        kept.planes[1] = select(kept.planes[1], plane, is_worst.y);
        kept.planes[2] = select(kept.planes[2], plane, is_worst.z);
        kept.gaps = select(kept.gaps, vec3(gap), is_worst);
        kept.shapes = select(kept.shapes, vec3(slot), is_worst);
        kept.frictions = select(kept.frictions, vec3(sqrt(friction * sets_friction(own_set))), is_worst);
    }
}

// Sensors count particles once in a tick.
fn count_in_sensor(sensor: u32) {
    let range = sets_sensors(own_set);
    for (var i = range.x; i < range.y && sets_substep(own_set) + 1u == tick.substeps; i++) {
        if watched[i] == sensor {
            atomicAdd(&statuses[own_set].sensors[i - range.x], 1u);
        }
    }
}

fn visit_convex(search: Search, slot: u32, solid: Convex) {
    let axis = convex_axis(solid, particle_radius());
    if !has(shapes_flags(slot), SHAPE_SENSOR) {
        consider_plane(slot, axis, shapes_friction(slot));
        return;
    }
    let range = sets_sensors(own_set);
    clearance = select(clearance, 0.0, range.x < range.y);
    if axis.separation <= 0.0 {
        count_in_sensor(slot);
    }
}

fn visit_triangle(search: Search, slot: u32, triangle: Convex, face_normal: vec3f, friction: f32) {
    consider_plane(slot, triangle_axis(triangle, face_normal), friction);
}

// A fluid runs out of a gap however thin, which a particle cannot. So one that a body pinches against another shape
// lets go of the body, or it would bear the body like a ball in a bearing.
fn release_pinched_fluid(owners: vec3u) {
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        var is_pinched = false;
        for (var other = 0u; other < CONTACT_PLANES; other++) {
            let is_opposite = dot(kept.planes[i].xyz, kept.planes[other].xyz) < PINCHING_COSINE;
            let is_narrow = kept.planes[i].w + kept.planes[other].w < PINCHING_GAP * own.spacing;
            is_pinched |= kept.gaps[other] < FAR && owners[other] != owners[i] && is_opposite && is_narrow;
        }
        if is_pinched && has(bodies_flags(owners[i]), BODY_DYNAMIC) {
            kept.gaps = select(kept.gaps, vec3(FAR), component_mask(i).xyz);
        }
    }
}

// `particles/advance` applies the planes in order. Those of awake bodies are stored first, and those of static or
// sleeping bodies after them, so that a moving body cannot leave a particle pushed into a still one. The unused entries
// come last. No two sort keys are equal, so an entry's place is the number of lower keys.
fn store_planes(slot: u32, owners: vec3u) {
    let flags = vec3(bodies_flags(owners.x), bodies_flags(owners.y), bodies_flags(owners.z));
    let is_moving = vec3(is_awake(flags.x), is_awake(flags.y), is_awake(flags.z));
    let is_used = kept.gaps < vec3(FAR);
    let sort_keys = vec3(0u, 1u, 2u) + CONTACT_PLANES * select(vec3(2u), vec3u(!is_moving), is_used);
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        var plane = NO_PLANE;
        if kept.gaps[i] < FAR {
            let body = select(NONE, owners[i], has(flags[i], BODY_DYNAMIC) || is_moving[i]);
            plane = plane_under(start.position, Axis(kept.planes[i].xyz, kept.planes[i].w), body, kept.frictions[i]);
        }
        let lower_keys = dot(vec3u(sort_keys < vec3(sort_keys[i])), vec3(1u));
        set_contact_planes(CONTACT_PLANES * slot + lower_keys, plane);
    }
}

fn search_for_planes(slot: u32) {
    start_velocity = states_motion_velocity(slot);
    let time_left = f32(tick.substeps - 1u - sets_substep(own_set)) * tick.substep;
    let spare = min(length(start_velocity) * time_left + SPARE_REACH * own.spacing, MOST_SPARE_REACH * own.spacing);
    clearance = start.reach + spare;
    kept = KeptPlanes(mat3x4f(), vec3(FAR), vec3(0u), vec3(0.0));
    visit_nearby_shapes(Search(start.position, clearance));

    let owners = vec3(shapes_body(kept.shapes.x), shapes_body(kept.shapes.y), shapes_body(kept.shapes.z));
    if own.kind == MATTER_FLUID && any(kept.gaps < vec3(FAR)) {
        release_pinched_fluid(owners);
    }
    store_planes(slot, owners);
    set_notes_ledger_clearance(slot, clearance);
}

fn item_count() -> u32 {
    return select(0u, pool.slots, pool_plan.passes > 0u);
}

// The first slot from this one on, in steps of `stride`, that has a particle which has to search.
fn next_searcher(first: u32, stride: u32, end: u32) -> u32 {
    var slot = first;
    while slot < end {
        enter_set(set_of_slot(slot));
        start = notes_start(slot);
        if holds_particle(slot) && is_set_awake() && notes_ledger_clearance(slot) < start.reach {
            break;
        }
        slot += stride;
    }
    return slot;
}

// This is the loop of `common/for_each`, but the particles that need no search are passed over in an inner one. A
// software driver would otherwise run the whole search for each of them, masked.
@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let end = due_items(invocation);
    let stride = groups.x * GROUP_SIZE;
    var slot = next_searcher(id.x, stride, end);
    loop {
        if slot < end {
            search_for_planes(slot);
        }
        slot = next_searcher(slot + stride, stride, end);
        if slot >= end {
            break;
        }
    }
}
