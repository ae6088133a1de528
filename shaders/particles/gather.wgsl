// One invocation per particle, at the start of a substep. Applies the fields and the drag of the air, and copies the
// particle into its slot in the working state.
//
// Reads the particle and the fields, and a fabric's area and normal. Writes the particle's velocity, ends its life if a
// kill field holds it, and writes the working state for the first step. FABRIC is on for a fabric.
#import common/counts
#import common/field_region
#import particles/for_each_particle
#import particles/order
#import particles/state

#buffer read_write particles: array<Particle>
#texture read fabric_vertices: FabricVertex
#buffer read normals: array<vec4f>

// Half the density of air, times the drag coefficient of a flat plate.
const AIR_DRAG: f32 = 0.7;
// The drag along a cloth, as a fraction of the drag across it.
const SKIN_DRAG: f32 = 0.02;

// The change of velocity that drag causes in a substep. `relative_wind` is the air's velocity relative to the particle,
// and `rate` is the drag per second. The drag is implicit, so that it cannot carry a particle past the wind's own
// speed. A particle with a `normal` of zero is no part of a surface, and has the same drag in every direction.
fn drag_change(relative_wind: vec3f, rate: f32, normal: vec3f) -> vec3f {
    let across = normal * dot(relative_wind, normal);
    let rates = rate * tick.substep * vec2(1.0, select(SKIN_DRAG, 1.0, all(normal == vec3(0.0))));
    return mat2x3(across, relative_wind - across) * (rates / (1.0 + rates));
}

fn run(slot: u32) {
    let index = particle_in_slot(slot);
    let particle = particles[index];
    var area = set_params.spacing * select(set_params.spacing, 1.0, has(set_params.flags, SET_PLANAR));
    var normal = vec3(0.0);
    if FABRIC {
        area = fabric_vertices_area(index);
        normal = normals[index].xyz;
    }

    var velocity = particle.velocity;
    // A field acts on a particle in proportion to its area, so this takes the place of a body's inverse mass.
    let response = area * set_params.exposure / particle.mass;
    for (var i = 0u; i < set_params.fields; i++) {
        let field = fields[i];
        let offset = vec3f(set_params.cell - field.cell) * tick.cell_size + (particle.position - field.offset);
        let outward = direction_or(offset, vec3(0.0, 1.0, 0.0));
        if !is_in_field(field, offset) || !(field.mask == NONE || has(set_params.category, field.mask)) {
            continue;
        } else if field.kind == FIELD_KILL && !FABRIC {
            particles[index].life = 0.0;
        } else if field.kind == FIELD_EXPLOSION && has(set_params.flags, SET_STARTS_TICK) {
            velocity += outward * clamp(strength_at(field, offset) * response, -tick.max_speed, tick.max_speed);
        } else if field.kind == FIELD_BLAST && has(set_params.flags, SET_STARTS_TICK) {
            let facing_area = area * select(1.0, abs(dot(normal, outward)), FABRIC);
            let change = strength_at(field, offset) * facing_area / particle.mass;
            velocity += outward * clamp(change, -tick.max_speed, tick.max_speed);
        } else if field.kind == FIELD_ATTRACTOR {
            velocity -= outward * (field.strength * tick.substep);
        } else if field.kind == FIELD_WIND {
            velocity += drag_change(field.velocity - velocity, field.strength * response, normal);
        }
    }

    let relative_wind = set_params.wind - velocity;
    let is_in_air = has(set_params.flags, SET_IN_AIR);
    let drag_rate = f32(is_in_air) * AIR_DRAG * area * length(relative_wind) / particle.mass;
    velocity += drag_change(relative_wind, drag_rate, normal);
    velocity = clamp_length(velocity, tick.max_speed);
    particles[index].velocity = velocity;

    let signed_mass = select(-particle.mass, particle.mass, particle.is_settled == 1u);
    store_state(slot, particle.position, ParticleVelocity(velocity, signed_mass), 1.0);
}
