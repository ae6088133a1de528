// Tells the bodies that a fabric is pinned to of its weight.
#import particles/set_params
#import particles/pins
#import particles/splash
#import particles/state

fn run(slot: u32) {
    let ties = vec2(fabric_vertices[slot].pin, fabric_vertices[slot].tether_pin);
    for (var i = 0u; i < 2u; i++) {
        if ties[i] != NONE && pins[ties[i]].body != NONE && is_holding(pins[ties[i]]) {
            lean_on(pins[ties[i]].body, anchor_of(pins[ties[i]]), abs(particle_velocities_at(slot).mass));
        }
    }
}
