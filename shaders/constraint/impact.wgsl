// How fast the points of a row were closing as the tick began. `solve/store` decides by that whether the row is a hit,
// and `events/hits` describes the hit.
#import common/tick
#import constraint/contact
#import constraint/row
#import types/scratch

#column read start_states: StartState

// Returns a contact with only its geometry filled in, which is all that `normal_velocities` reads.
fn contact_geometry(row: ContactRow) -> Contact {
    var contact: Contact;
    contact.a.arm = row.arm_a;
    contact.b.arm = row.arm_b;
    contact.frame = frame_around(row.normal);
    contact.us = row.us;
    contact.vs = row.vs;
    return contact;
}

// The closing speed of each point that would close its gap in this tick, and zero for the others.
fn arriving_speeds(row: ContactRow, slot_a: u32, slot_b: u32) -> vec4f {
    let a = start_states_at(slot_a);
    let b = start_states_at(slot_b);
    let velocities = normal_velocities(contact_geometry(row), a.linear, a.angular, b.linear, b.angular);
    return select(vec4(0.0), -velocities, row.separations + velocities * tick.dt < vec4(tick.slop));
}
