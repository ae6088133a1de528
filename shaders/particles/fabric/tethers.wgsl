// Holds a particle of a fabric to its tethers and its pin.
//
//   tether   C = length - |x - anchor| >= 0
//   pin      a tether of no length
//
// Tethers are long-range attachments (Kim, Chentanez and Müller 2012). Links pass a force on by one particle in a step,
// and give way under a heavy load. A tether takes it straight to a pin.
#import particles/fabric/pins
#import particles/reactions

// Brings a position back to within its tethers' reach and to its pin, and gives the pins' bodies the opposite impulses.
// The tethers pull at once, each with its share, since in turn the last would drag a hammock's load to its side.
fn held_by_pins(slot: u32, state: ParticleState, corrected: vec3f) -> vec3f {
    let vertex = fabric_vertices_at(slot);
    let tether_share = 1.0 / max(dot(vec4f(vertex.tether_pins != vec4(NONE)), vec4(1.0)), 1.0);
    var position = corrected;
    for (var tether = 0u; tether <= TETHERS; tether++) {
        let index = pin_of_tether(vertex, tether);
        if index == NONE || !is_holding(own_pin(index)) {
            continue;
        }
        let pin = own_pin(index);
        let is_pin = tether == TETHERS;
        let anchor = pin_position(pin, elapsed_time());
        let max_distance = select(vertex.tethers[min(tether, TETHERS - 1u)], 0.0, is_pin);
        let offset = select(corrected, position, is_pin) - anchor;
        if length_squared(offset) > max_distance * max_distance {
            let load = coupling_load(pin.body);
            let share = particle_share(load) * select(tether_share, 1.0, is_pin);
            let correction = (clamp_length(offset, max_distance) - offset) * share;
            react_on_body(pin.body, load, anchor, correction * (abs(state.motion.mass) / own.step));
            position += correction;
        }
    }
    return position;
}
