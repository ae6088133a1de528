// One invocation per particle of a fabric, once in each substep, if any of the pool's pins is on a body. Couples the
// particle to the bodies of its pin and of its tethers, so that each body feels the mass that hangs from it.
//
// Reads the particle's pins and mass. Writes the bodies' coupling loads and votes, or their wake requests.
#import particles/coupling
#import particles/fabric/pins
#import particles/for_each_awake
#import particles/state

fn run_particle(slot: u32) {
    if !has(own.flags, SET_PINNED) {
        return;
    }
    let vertex = fabric_vertices_at(slot);
    let ledger = notes_ledger(slot);
    var last_body = NONE;
    for (var tether = 0u; tether <= TETHERS; tether++) {
        let index = pin_of_tether(vertex, tether);
        if index == NONE {
            continue;
        }
        let pin = own_pin(index);
        // The tethers are applied one after another, so those that lead to one body share a load.
        if pin.body != NONE && pin.body != last_body && is_holding(pin) {
            couple_to_body(pin.body, pin_position(pin, 0.0), ledger.mass, ledger.is_resting == 1u);
            last_body = pin.body;
        }
    }
}
