// The pins that hold a fabric, each at a point of the world or of a body.
#import particles/body_state

#texture read fabric_vertices: FabricVertex
#buffer read pins: array<Pin>

// `index` counts within the set.
fn own_pin(index: u32) -> Pin {
    return pins[sets_pins(own_set).x + index];
}

fn is_holding(pin: Pin) -> bool {
    return pin.is_active == 1u && (pin.body == NONE || !has(bodies_flags(pin.body), BODY_DEAD | BODY_DISABLED));
}

// Where a pin is outside the solver.
fn resting_pin_position(pin: Pin) -> vec3f {
    if pin.body == NONE {
        return pin.point;
    }
    let pose = stored_pose(pin.body);
    return pose.origin + rotate(pose.rotation, pin.point);
}

// Where a pin is, this long after the start of the substep.
fn pin_position(pin: Pin, elapsed: f32) -> vec3f {
    if pin.body == NONE {
        // The host gives the point as it is at the end of the tick.
        return pin.point - pin.velocity * (f32(tick.substeps - sets_substep(own_set)) * tick.substep - elapsed);
    }
    let pose = body_pose(pin.body);
    let point = pose.origin + rotate(pose.rotation, pin.point);
    return point + body_velocity_at(pin.body, point) * elapsed;
}

// A particle's tethers and its pin are numbered together, with the pin last. Returns the index of the pin that one of
// them leads to, or NONE.
fn pin_of_tether(vertex: FabricVertex, tether: u32) -> u32 {
    return select(vertex.tether_pins[min(tether, TETHERS - 1u)], vertex.pin, tether == TETHERS);
}

// Whether a body holds a particle, by its pin or by its first tether.
fn is_held_by(slot: u32, body: u32) -> bool {
    let pin = select(fabric_vertices_pin(slot), fabric_vertices_tether_pins(slot).x, fabric_vertices_pin(slot) == NONE);
    return pin != NONE && own_pin(pin).body == body;
}
