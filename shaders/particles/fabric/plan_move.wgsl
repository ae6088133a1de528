// One invocation per set, at the start of a tick. Decides how a fabric is moved as a whole.
//
// A fabric goes along if every pin that holds it is on a body that has been teleported, unless the host moves it
// itself. A reset puts it back where it first hung from that body, and so does that body's return after it
// has been disabled.
//
// Reads the set's pins and their bodies. Writes the set's motion for `particles/fabric/move`, and the carrier's pose to
// its memory. With a `launch.mode` of one it runs at the end of the tick instead, and only notes that pose.
#import common/counts
#import common/for_each
#import particles/fabric/carrier

#column read dynamics: Dynamics
#buffer read_write fabric_motions: array<RigidMotion>

fn item_count() -> u32 {
    return pool.sets;
}

fn are_all_pins_teleported() -> bool {
    let range = sets_pins(own_set);
    for (var i = range.x; i < range.y; i++) {
        if is_holding(pins[i]) && (pins[i].body == NONE || !has(bodies_flags(pins[i].body), BODY_TELEPORTED)) {
            return false;
        }
    }
    return true;
}

// The motion that the carrier asks of the fabric.
fn follow_carrier(body: u32) -> RigidMotion {
    let stored = stored_pose(body);
    let pose = RigidMotion(stored.rotation, stored.origin);
    var memory = statuses[own_set].memory;
    if memory.known_carrier != body + 1u {
        memory.known_carrier = body + 1u;
        memory.carrier_pose = pose;
        memory.first_carrier_pose = pose;
    }
    var motion = NO_MOTION;
    memory.carrier_absence = select(0u, CARRIER_BACK, memory.carrier_absence == CARRIER_AWAY);
    if has(own.flags, SET_RESET) || memory.carrier_absence == CARRIER_BACK {
        motion = motion_between(memory.first_carrier_pose, pose);
    } else if !has(own.flags, SET_MOVED) && are_all_pins_teleported() {
        motion = motion_between(memory.carrier_pose, pose);
    }
    memory.carrier_pose = pose;
    statuses[own_set].memory = memory;
    return motion;
}

fn run(index: u32) {
    enter_set(index);
    let body = carrier_body();
    if launch.mode == 0u {
        var motion = NO_MOTION;
        if body != NONE {
            motion = follow_carrier(body);
        } else {
            statuses[index].memory.carrier_absence = select(0u, CARRIER_AWAY, sets_carrier_pin(index) != NONE);
        }
        fabric_motions[index] = chained(sets_motion(index), motion);
    } else if body != NONE && is_awake(bodies_flags(body)) {
        // The solver has turned the body, and has left its displacement for the end of the tick to apply.
        let origin = center_of_mass(body) - rotate(bodies_rotation(body), dynamics_center(body));
        statuses[index].memory.carrier_pose = RigidMotion(bodies_rotation(body), origin);
    }
}
