// The functions of `constraint/bodies`, for a kernel that leaves the bodies in their columns. A handle is a slot.
#import constraint/bodies

#column read_write delta_rotations: DeltaRotation

// The handle of a body that a contact row names.
fn handle_in_row(name: u32, is_dynamic: bool) -> u32 {
    return name;
}

fn slot_of(body: u32) -> u32 {
    return body;
}

fn inertia_of(body: u32) -> Inertia {
    return start_states_inertia(body);
}

fn velocity_of(body: u32) -> Twist {
    return Twist(motions_linear(body), motions_angular(body));
}

fn travel_of(body: u32) -> Travel {
    return travel_in_column(body);
}

fn speed_limit_of(body: u32) -> f32 {
    return motions_speed_limit(body);
}

fn delta_rotation_of(body: u32) -> vec4f {
    return delta_rotations_at(body).change;
}

fn store_velocity(body: u32, velocity: Twist) {
    set_motions_linear(body, velocity.linear);
    set_motions_angular(body, velocity.angular);
}

fn store_pseudo_velocity(body: u32, packed: u32) {
    set_motions_pseudo_velocity(body, packed);
}

fn store_speed_limit(body: u32, limit: f32) {
    set_motions_speed_limit(body, limit);
}

// The delta rotation goes to the other side of its ping-pong pair.
fn store_displacement(body: u32, displacement: Displacement) {
    set_motions_delta_position(body, displacement.delta_position);
    set_motions_delta_angle(body, displacement.delta_angle);
    set_delta_rotations(body, DeltaRotation(displacement.change));
}
