// One invocation per particle that is awake, at the start of a substep. Applies the fields and the drag of the air, and
// predicts the first step.
//
// Reads the particle's working state and the fields, and a fabric's area. Writes the state, the start of the substep,
// and the particle's life if a kill field holds it.
#import common/counts
#import particles/fields
#import particles/for_each_awake
#import particles/prediction

#buffer read_write particles: array<Particle>
#buffer read_write particle_pushes: array<PushTotals>
#texture read fabric_vertices: FabricVertex
#column read_write notes: ParticleNotes

// Half the density of air, times the drag coefficient of a flat plate.
const AIR_DRAG: f32 = 0.7;
// The drag along a cloth, as a fraction of the drag across it.
const SKIN_DRAG: f32 = 0.02;

// What air and fields act on.
struct Exposed {
    area: f32,
    // This is zero for a particle that is no part of a surface.
    normal: vec3f,
    mass: f32,
}

// The change of velocity that drag causes in a substep. `relative_wind` is the air's velocity relative to the particle,
// and `rate` is the drag per second. The drag is implicit, so that it cannot carry a particle past the wind's own
// speed. A particle with a `normal` of zero has the same drag in every direction.
fn drag_change(relative_wind: vec3f, rate: f32, normal: vec3f) -> vec3f {
    let across = normal * dot(relative_wind, normal);
    let rates = rate * tick.substep * vec2(1.0, select(SKIN_DRAG, 1.0, all(normal == vec3(0.0))));
    return mat2x3(across, relative_wind - across) * (rates / (1.0 + rates));
}

// The change of velocity that a field causes in this substep. An explosion acts in the first alone.
fn field_change(field: Field, exposed: Exposed, position: vec3f, velocity: vec3f) -> vec3f {
    let offset = offset_from_field(field, position);
    let outward = direction_or(offset, vec3(0.0, 1.0, 0.0));
    // A field acts on a particle in proportion to its area, so this takes the place of a body's inverse mass.
    let response = exposed.area * sets_exposure(own_set) / exposed.mass;
    let starts_tick = sets_substep(own_set) == 0u;
    if field.kind == FIELD_EXPLOSION && starts_tick {
        return outward * clamp(strength_at(field, offset) * response, -tick.max_speed, tick.max_speed);
    } else if field.kind == FIELD_BLAST && starts_tick {
        let facing_area = exposed.area * select(1.0, abs(dot(exposed.normal, outward)), own.kind == MATTER_FABRIC);
        let change = strength_at(field, offset) * facing_area / exposed.mass;
        return outward * clamp(change, -tick.max_speed, tick.max_speed);
    } else if field.kind == FIELD_ATTRACTOR {
        return -outward * (field.strength * tick.substep * weight_share(exposed.mass));
    } else if field.kind == FIELD_WIND {
        return drag_change(field.velocity - velocity, field.strength * response, exposed.normal);
    }
    return vec3(0.0);
}

fn run_particle(slot: u32) {
    let position = states_place_position(slot);
    let motion = states_motion(slot);
    let square = own.spacing * select(own.spacing, 1.0, has(own.flags, SET_PLANAR));
    var exposed = Exposed(square, vec3(0.0), abs(motion.mass));
    if FABRIC && own.kind == MATTER_FABRIC {
        exposed = Exposed(fabric_vertices_area(slot), states_extra(slot).xyz, exposed.mass);
    }
    if FABRIC {
        particle_pushes[slot] = PushTotals();
    }

    var velocity = motion.velocity;
    let range = sets_fields(own_set);
    for (var i = range.x; i < range.y; i++) {
        let field = fields[i];
        if acts_on_particle(field, position) {
            velocity += field_change(field, exposed, position, velocity);
            if field.kind == FIELD_KILL && own.kind != MATTER_FABRIC {
                particles[notes_ledger_index(slot)].life = 0.0;
                set_notes_ledger_is_resting(slot, 0u);
            }
        }
    }
    if has(own.flags, SET_IN_AIR) {
        let relative_wind = sets_wind(own_set) - velocity;
        let drag_rate = AIR_DRAG * exposed.area * length(relative_wind) / exposed.mass;
        velocity += drag_change(relative_wind, drag_rate, exposed.normal);
    }
    velocity = clamp_length(velocity, tick.max_speed);

    set_notes_start(slot, SubstepStart(position, RESTING_REACH * own.spacing + length(velocity) * tick.substep));
    store_state(slot, position, ParticleVelocity(velocity, motion.mass), 1.0);
}
