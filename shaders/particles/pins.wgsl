// Where a fabric is held.
#import particles/carrier

#buffer read fabric_vertices: array<FabricVertex>
#buffer read pins: array<Pin>

fn is_holding(pin: Pin) -> bool {
    return pin.holds == 1u && (pin.body == NONE || !has(bodies_flags(pin.body), BODY_DEAD | BODY_DISABLED));
}

// As this step ends.
fn anchor_of(pin: Pin) -> vec3f {
    if pin.body == NONE {
        return pin.point - pin.velocity * set_params.time_left;
    }
    let carrier = carrier_of(pin.body);
    let point = carrier.origin + rotate(carrier.rotation, pin.point);
    return point + velocity_at(pin.body, point) * set_params.elapsed;
}
