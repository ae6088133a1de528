// One invocation per active body. If the body is awake and dynamic, applies each field that contains its centre of
// mass, and kills it if one is a kill field. Kills a body of any type whose lifetime is over.
//
// Reads the fields, the body and its dynamics. An explosion writes the body's velocity, an attractor or a wind adds to
// its load, and a kill writes its flags and zeroes its motion.
//
// A `launch.mode` of FIELD_PASS_UNDO_FORCES subtracts those loads again in a skipped tick, where `overflow/bodies`
// would turn them into an impulse. Explosions and kills stand.
#import common/counts
#import common/field_region
#import common/for_counted
#import common/inertia

#column read listed_bodies: u32
#column read dynamics: Dynamics
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write loads: Load
#column read categories: u32

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// What all the fields together do to a body.
struct FieldEffect {
    // The change of velocity that explosions cause at once.
    velocity_change: vec3f,
    acceleration: vec3f,
    // How much the acceleration falls for each unit of the body's velocity.
    drag: f32,
    kills: bool,
}

// `offset` leads from the centre of the field to the body's centre of mass.
fn add_effect(effect: ptr<function, FieldEffect>, field: Field, offset: vec3f, velocity: vec3f, inverse_mass: f32) {
    let outward = direction_or(offset, vec3(0.0, 1.0, 0.0));
    let strength = strength_at(field, offset);
    if field.kind == FIELD_EXPLOSION {
        (*effect).velocity_change += outward * (strength * inverse_mass);
    } else if field.kind == FIELD_ATTRACTOR {
        (*effect).acceleration -= outward * strength;
    } else if field.kind == FIELD_WIND {
        // The drag is implicit, so that it cannot carry a light body past the wind's own speed.
        let rate = strength * inverse_mass;
        let drag = rate / (1.0 + rate * tick.dt);
        (*effect).acceleration += (field.velocity - velocity) * drag;
        (*effect).drag += drag;
    } else if field.kind == FIELD_KILL {
        (*effect).kills = true;
    }
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let body = bodies_at(slot);
    let properties = dynamics_at(slot);
    let velocity = motions_linear(slot);
    // A piece that expires is first cut loose from the others: see `fracture/forward`.
    var effect = FieldEffect(vec3(0.0), vec3(0.0), 0.0, (body.flags & (BODY_EXPIRED | BODY_PIECE)) == BODY_EXPIRED);
    if has(body.flags, BODY_DYNAMIC) && is_awake(body.flags) {
        // The fields of a batch's worlds are interleaved, as their slots are.
        for (var index = world_of(slot); index < arrayLength(&fields); index += tick.worlds) {
            let field = fields[index];
            let offset = offset_in_field(field, body);
            let is_applied_here = field.kind != FIELD_BLAST && field.kind != FIELD_NONE;
            let is_named = field.mask == NONE || has(categories_at(slot), field.mask);
            if is_applied_here && is_named && is_in_field(field, offset) {
                add_effect(&effect, field, offset, velocity, properties.inverse_mass);
            }
        }
    }

    let max_speed = min(properties.max_speed, tick.max_speed);
    let is_pushed = any(effect.velocity_change != vec3(0.0)) || any(effect.acceleration != vec3(0.0));
    if launch.mode == FIELD_PASS_UNDO_FORCES {
        // The first run took the wind's drag from the velocity before the explosions, and `velocity` is now the one
        // after them. Adding the drag times the change recovers that acceleration. If the speed cap cut the change
        // short, this is only an estimate, which twice the cap bounds.
        let velocity_change = clamp_length(effect.velocity_change * free_to_move(properties.locks), 2.0 * max_speed);
        let acceleration = effect.acceleration + effect.drag * velocity_change;
        if is_pushable(body.flags) && any(acceleration != vec3(0.0)) {
            set_loads_force(slot, loads_force(slot) - acceleration / properties.inverse_mass);
        }
    } else if effect.kills {
        set_bodies_flags(slot, (body.flags & (BODY_WHOLE | BODY_PIECE)) | BODY_LISTED | BODY_DEAD | BODY_KILLED);
        set_motions(slot, Motion());
    } else if is_pushable(body.flags) && is_pushed {
        // An explosion can give a very light body a speed whose square overflows.
        let velocity_change = clamp(effect.velocity_change, vec3(-FAR), vec3(FAR)) * free_to_move(properties.locks);
        set_motions_linear(slot, clamp_length(velocity + velocity_change, max_speed));
        set_loads_force(slot, loads_force(slot) + effect.acceleration / properties.inverse_mass);
    }
}
