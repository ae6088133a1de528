// One invocation per particle of a fabric, after `particles/fabric/plan_move`. Reads the set's motion, and writes the
// particle and its normal, moved by that. A reset first puts the particle back in the shape at rest, and mends its
// links.
#import common/counts
#import particles/fabric/carrier
#import particles/for_each_particle

#buffer read fabric_motions: array<RigidMotion>
#buffer read_write particles: array<Particle>
#buffer read_write particle_extras: array<vec4f>
#buffer read_write tears: array<u32>

// The particles share the words of their set's tears among them.
fn mend(index: u32) {
    let first_word = sets_first_tear_bit(own_set) / 32u;
    let words = select(0u, (sets_strands(own_set) + own.population + 31u) / 32u, sets_tear_strain(own_set) > 0.0);
    for (var word = index - own.first_slot; word < words; word += own.population) {
        tears[first_word + word] = 0u;
    }
}

fn run_particle(index: u32) {
    let motion = fabric_motions[own_set];
    let is_moved = any(motion.rotation != IDENTITY) || any(motion.translation != vec3(0.0));
    let is_put_back = has(own.flags, SET_RESET) || statuses[own_set].memory.carrier_absence == CARRIER_BACK;
    if own.kind != MATTER_FABRIC || !(is_moved || is_put_back) {
        return;
    }
    var particle = particles[index];
    var extra = particle_extras[index];
    if is_put_back {
        particle.position = fabric_vertices_rest(index);
        particle.velocity = vec3(0.0);
        extra = vec4(0.0);
    }
    if has(own.flags, SET_RESET) {
        mend(index);
    }
    particle.position = flattened(moved_point(motion, particle.position));
    particle.velocity = flattened(rotate(motion.rotation, particle.velocity));
    particle.rest &= REST_SETTLED;
    particles[index] = particle;
    particle_extras[index] = vec4(rotate(motion.rotation, extra.xyz), extra.w);
}
