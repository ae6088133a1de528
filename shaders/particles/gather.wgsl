// Starts a substep: applies the fields and the air, and puts each particle in its slot.
#import common/counts
#import common/field_region
#import particles/set_params
#import particles/order
#import particles/state

#buffer read_write particles: array<Particle>
#buffer read fabric_vertices: array<FabricVertex>
#buffer read normals: array<vec4f>

// Half the density of air, times a flat plate's drag coefficient.
const AIR: f32 = 0.7;
// The share of that which acts along a cloth.
const SKIN: f32 = 0.02;

// Implicit, so that no drag carries a particle past the wind's own speed. Cloth feels it across its face.
fn dragged(slip: vec3f, rate: f32, normal: vec3f) -> vec3f {
    let across = normal * dot(slip, normal);
    let rates = rate * tick.substep * vec2(1.0, select(SKIN, 1.0, all(normal == vec3(0.0))));
    return mat2x3(across, slip - across) * (rates / (1.0 + rates));
}

fn run(slot: u32) {
    let index = particle_in(slot);
    let particle = particles[index];
    var area = set_params.spacing * select(set_params.spacing, 1.0, has(set_params.flags, SET_PLANAR));
    var normal = vec3(0.0);
    if FABRIC {
        area = fabric_vertices[index].area;
        normal = normals[index].xyz;
    }

    var velocity = particle.velocity;
    let inverse_mass = area * set_params.exposure / particle.mass;
    for (var i = 0u; i < set_params.fields; i++) {
        let field = fields[i];
        let place = vec3f(set_params.cell - field.cell) * tick.cell_size + (particle.position - field.offset);
        let outward = direction_or(place, vec3(0.0, 1.0, 0.0));
        if !is_within(field, place) {
            continue;
        } else if field.kind == FIELD_KILL && !FABRIC {
            particles[index].life = 0.0;
        } else if field.kind == FIELD_EXPLOSION && has(set_params.flags, SET_STARTS_TICK) {
            velocity += outward * clamp(strength_at(field, place) * inverse_mass, -tick.max_speed, tick.max_speed);
        } else if field.kind == FIELD_ATTRACTOR {
            velocity -= outward * (field.strength * tick.substep);
        } else if field.kind == FIELD_WIND {
            velocity += dragged(field.velocity - velocity, field.strength * inverse_mass, normal);
        }
    }
    let slip = set_params.wind - velocity;
    velocity += dragged(slip, f32(has(set_params.flags, SET_IN_AIR)) * AIR * area * length(slip) / particle.mass, normal);
    velocity = clamp_length(velocity, tick.max_speed);
    particles[index].velocity = velocity;
    hand_on(slot, particle.position, ParticleVelocity(velocity, select(-particle.mass, particle.mass, particle.is_settled == 1u)), 1.0);
}
