// The pins that hold a fabric, each at a point of the world or of a body.
#import particles/body_state

#texture read fabric_vertices: FabricVertex
#buffer read pins: array<Pin>

fn is_holding(pin: Pin) -> bool {
    return pin.is_active == 1u && (pin.body == NONE || !has(bodies_flags(pin.body), BODY_DEAD | BODY_DISABLED));
}

// Where a pin is at the end of this step.
fn pin_position(pin: Pin) -> vec3f {
    if pin.body == NONE {
        // The host gives the point as it is at the end of the tick.
        return pin.point - pin.velocity * set_params.time_left;
    }
    let pose = body_pose(pin.body);
    let point = pose.origin + rotate(pose.rotation, pin.point);
    return point + body_velocity_at(pin.body, point) * set_params.elapsed;
}
