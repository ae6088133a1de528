// One invocation per particle of a calm set, at the start of a tick in which sets may sleep: see `particles/rest`. This
// is all that a sleeping set costs. With a `launch.mode` of one it runs at the end of a tick, for a set that has been
// awake and is calm. That gives the hash which the next tick compares its own with, from the same positions.
//
// Reads the particle, the fields, its pin, and the shapes within its reach. Writes to the set's survey a hash of those
// that keep still, and whether anything is about to disturb the particle.
#import common/counts
#import common/for_each
#import particles/fabric/pins
#import particles/fields
#import particles/nearby_shapes
#import particles/rest

#buffer read particles: array<Particle>
#buffer read_write statuses: array<SetStatus>
#buffer read_write surveys: array<SetSurvey>

var<private> surroundings: u32;
var<private> is_disturbed: bool;

fn is_watched(index: u32) -> bool {
    if launch.mode == 1u {
        return sets_head_passes(index) > 0u && atomicLoad(&surveys[index].is_restless) == 0u;
    }
    return statuses[index].memory.is_calm == 1u;
}

fn item_count() -> u32 {
    return select(0u, pool.slots, pool.sets > 1u || is_watched(0u));
}

fn hash_vector(seed: u32, v: vec3f) -> u32 {
    let bits = bits_of(v);
    return hash(hash(hash(seed ^ bits.x) ^ bits.y) ^ bits.z);
}

fn note_solid(slot: u32, solid: Convex, friction: f32) {
    let shape = shapes_at(slot);
    let corner = vec3(1.0, 2.0, 3.0) + shape.extent;
    let outline = solid.axes * corner + solid.radius + friction;
    surroundings += hash_vector(hash_vector(shape.flags ^ shape.one_way ^ shape.kind, solid.position), outline);
    is_disturbed |= is_awake(bodies_flags(shape.body));
}

fn visit_convex(search: Search, slot: u32, solid: Convex) {
    note_solid(slot, solid, shapes_friction(slot));
}

fn visit_triangle(search: Search, slot: u32, triangle: Convex, face_normal: vec3f, friction: f32) {
    note_solid(slot, triangle, friction);
}

fn note_pin(pin: Pin) {
    if is_holding(pin) {
        surroundings += hash_vector(1u, resting_pin_position(pin));
        is_disturbed |= any(pin.velocity != vec3(0.0)) || (pin.body != NONE && is_awake(bodies_flags(pin.body)));
    }
}

fn watch_particle(index: u32) {
    let particle = particles[index];
    surroundings = 1u;
    is_disturbed = !has_rested(particle.rest) || particle.life <= tick.dt;
    let range = sets_fields(own_set);
    for (var i = range.x; i < range.y; i++) {
        let is_news = has(fields[i].flags, FIELD_CHANGED) || (fields[i].kind == FIELD_KILL && !is_fabric());
        is_disturbed |= is_news && acts_on_particle(fields[i], particle.position);
    }

    // A fabric's triangles reach further than its particles do.
    var reach = RESTING_REACH * own.spacing;
    if FABRIC && is_fabric() {
        reach += sets_longest_edge(own_set);
        if fabric_vertices_pin(index) != NONE {
            note_pin(own_pin(fabric_vertices_pin(index)));
        }
    }
    visit_nearby_shapes(Search(particle.position, reach));

    // Most particles have nothing near them, and the set's count stands for those.
    if surroundings != 1u {
        atomicAdd(&surveys[own_set].surroundings, surroundings);
    }
    if is_disturbed && atomicLoad(&surveys[own_set].is_disturbed) == 0u {
        atomicStore(&surveys[own_set].is_disturbed, 1u);
    }
}

fn is_fabric() -> bool {
    return own.kind == MATTER_FABRIC;
}

fn run(index: u32) {
    enter_set(set_of_slot(index));
    if holds_particle(index) && is_watched(own_set) {
        watch_particle(index);
    }
}
