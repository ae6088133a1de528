// One invocation per particle that is awake, once its planes have been found. Couples the particle to each body that it
// will come within one spacing of: see `particles/coupling`.
//
// Reads the particle's notes and planes. Writes the bodies' coupling loads and votes, or their wake requests.
#import particles/contact_planes
#import particles/coupling
#import particles/for_each_awake
#import particles/state

fn run_particle(slot: u32) {
    for (var i = 0u; i < CONTACT_PLANES && is_plane(contact_plane_of(slot, i)); i++) {
        let plane = contact_plane_of(slot, i);
        if plane.body == NONE {
            continue;
        }
        let start = notes_start(slot);
        let own_travel = start.reach - RESTING_REACH * own.spacing;
        let body_speed = dot(body_velocity_at(plane.body, start.position), plane_normal(plane));
        let body_travel = max(body_speed, 0.0) * tick.substep;
        let gap = height_over_plane(plane, start.position) - own_travel - body_travel;
        if gap < own.spacing {
            let ledger = notes_ledger(slot);
            // The mass that a load has added to a fabric counts only where it touches.
            let is_clear = own.kind == MATTER_FABRIC && gap > 1.25 * particle_radius();
            let mass = select(ledger.mass, sets_lightest(own_set), is_clear);
            couple_to_body(plane.body, start.position, mass, ledger.is_resting == 1u);
        }
    }
}
