// One invocation per particle of a fabric, once in each substep, if any of the fabric's pins is on a body. Couples the
// particle to the bodies of its pin and of its tether, so that each body feels the mass that hangs from it.
//
// Reads the particle's pins and mass. Writes the bodies' coupling loads and votes, or their wake requests.
#import particles/coupling
#import particles/for_each_particle
#import particles/pins
#import particles/state

fn run(slot: u32) {
    let pin_indices = vec2(fabric_vertices_pin(slot), fabric_vertices_tether_pin(slot));
    for (var i = 0u; i < 2u; i++) {
        let index = pin_indices[i];
        if index != NONE && pins[index].body != NONE && is_holding(pins[index]) {
            couple_to_body(pins[index].body, pin_position(pins[index]), abs(particle_velocities_at(slot).mass));
        }
    }
}
