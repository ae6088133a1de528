// One invocation per listed body. Applies each field that it is in, and kills it if one does or its time is up.
// With a `launch.mode` of one it takes the fields' forces back, for a tick that is skipped and gives them no time to act.
#import common/counts
#import common/for_counted
#import common/inertia
#import common/field_region

#column read listed_bodies: u32
#column read dynamics: Dynamics
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write loads: Load

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

struct Effect {
    kick: vec3f,
    acceleration: vec3f,
    // How much the acceleration falls for each unit of the body's velocity.
    drag: f32,
    kills: bool,
}

fn add_effect(effect: ptr<function, Effect>, field: Field, place: vec3f, velocity: vec3f, inverse_mass: f32) {
    let outward = direction_or(place, vec3(0.0, 1.0, 0.0));
    let strength = strength_at(field, place);
    if field.kind == FIELD_EXPLOSION {
        (*effect).kick += outward * (strength * inverse_mass);
    } else if field.kind == FIELD_ATTRACTOR {
        (*effect).acceleration -= outward * strength;
    } else if field.kind == FIELD_WIND {
        // Implicit, so that no drag can carry a light body past the wind's own speed.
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
    let d = dynamics_at(slot);
    let velocity = motions_linear(slot);
    var effect = Effect(vec3(0.0), vec3(0.0), 0.0, has(body.flags, BODY_EXPIRED));
    if has(body.flags, BODY_DYNAMIC) && is_awake(body.flags) {
        for (var index = world_of(slot); index < arrayLength(&fields); index += tick.worlds) {
            let field = fields[index];
            let place = place_in(field, body);
            if is_within(field, place) {
                add_effect(&effect, field, place, velocity, d.inverse_mass);
            }
        }
    }

    if launch.mode == 1u {
        // The wind saw the velocity as it was before the kick.
        let kick = clamp_length(effect.kick * free_to_move(d.locks), 2.0 * min(d.max_speed, tick.max_speed));
        let acceleration = effect.acceleration + effect.drag * kick;
        if is_pushable(body.flags) && any(acceleration != vec3(0.0)) {
            set_loads_force(slot, loads_force(slot) - acceleration / d.inverse_mass);
        }
    } else if effect.kills {
        set_bodies_flags(slot, BODY_LISTED | BODY_DEAD | BODY_KILLED);
        set_motions(slot, Motion());
    } else if is_pushable(body.flags) && any(abs(effect.kick) + abs(effect.acceleration) != vec3(0.0)) {
        let kicked = velocity + clamp(effect.kick, vec3(-FAR), vec3(FAR)) * free_to_move(d.locks);
        set_motions_linear(slot, clamp_length(kicked, min(d.max_speed, tick.max_speed)));
        set_loads_force(slot, loads_force(slot) + effect.acceleration / d.inverse_mass);
    }
}
